/* Lists f(0), f(1) and so on, for tables that the compiler works out from a formula. */
#ifndef REPEAT_H
#define REPEAT_H

#define REPEAT_4(f, n) f((n)), f((n + 1)), f((n + 2)), f((n + 3))
#define REPEAT_16(f, n) REPEAT_4(f, n), REPEAT_4(f, n + 4), REPEAT_4(f, n + 8), REPEAT_4(f, n + 12)
#define REPEAT_64(f, n) REPEAT_16(f, n), REPEAT_16(f, n + 16), REPEAT_16(f, n + 32), REPEAT_16(f, n + 48)
#define REPEAT_256(f) REPEAT_64(f, 0), REPEAT_64(f, 64), REPEAT_64(f, 128), REPEAT_64(f, 192)

#endif
