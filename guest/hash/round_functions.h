/* The bitwise functions of MD4 and its descendants, in the forms that their standards print. */
#ifndef ROUND_FUNCTIONS_H
#define ROUND_FUNCTIONS_H

#define CHOOSE(x, y, z) (((x) & (y)) | (~(x) & (z)))
#define MAJORITY(x, y, z) (((x) & (y)) | ((x) & (z)) | ((y) & (z)))
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))

/* The same functions in three and four operations. */
#define CHOOSE_SHORT(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY_SHORT(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

#endif
