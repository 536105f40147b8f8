/* Tells `bench-runner leakage` which bytes are secret. See docs/leakage.md.
 *
 * Each macro is one CMPI.B on D0, which takes 8 clocks and changes only the flags, on a real Palm
 * too. The tracker knows it by the upper byte of its immediate word, which the CPU ignores. In
 * assembly, put the address in A0 and the length in D0, and use the macro without arguments. */
#ifndef SECRET_H
#define SECRET_H

#ifdef __ASSEMBLER__

#define DECLASSIFY .word 0x0C00, 0xD501
#define CLASSIFY .word 0x0C00, 0xD502

#else

/* The operands are evaluated first, since a call among them would overwrite the two registers. */
#define SECRET_MARKER_(code, address, length)                                                      \
    __extension__({                                                                                \
        const volatile void *secret_address_ = (const volatile void *)(address);                   \
        unsigned long secret_length_ = (unsigned long)(length);                                    \
        register const volatile void *secret_a0_ __asm__("a0") = secret_address_;                  \
        register unsigned long secret_d0_ __asm__("d0") = secret_length_;                          \
        __asm__ __volatile__(".word 0x0C00, " code : : "a"(secret_a0_), "d"(secret_d0_) : "cc", "memory"); \
    })

/* These bytes are public from here on, though they were computed from a secret. */
#define DECLASSIFY(address, length) SECRET_MARKER_("0xD501", address, length)

/* These bytes are secret from here on. */
#define CLASSIFY(address, length) SECRET_MARKER_("0xD502", address, length)

#endif

#endif
