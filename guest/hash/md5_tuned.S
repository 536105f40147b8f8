/* MD5's compression function. The state stays in D0 to D3, and D4 and D5 are scratch. */
#include "hash/assembly.h"

/* Each function leaves its value in D4. Choosing takes three operations, not the RFC's four. */
.macro choose by, set, clear
        move.l  \set,%d4
        eor.l   \clear,%d4
        and.l   \by,%d4
        eor.l   \clear,%d4
.endm

.macro function_F b, c, d
        choose  \b, \c, \d
.endm

.macro function_G b, c, d
        choose  \d, \b, \c
.endm

/* Two steps in a row have two arguments in common, whose XOR waits in D5. */
.macro function_H b, c, d
    .if .Lstep % 2 == 0
        move.l  \b,%d4
        eor.l   \c,%d4
        move.l  %d4,%d5
        eor.l   \d,%d4
    .else
        move.l  %d5,%d4
        eor.l   \b,%d4
    .endif
.endm

.macro function_I b, c, d
        move.l  \d,%d4
        not.l   %d4
        or.l    \b,%d4
        eor.l   \c,%d4
.endm

.macro step f, a, b, c, d, word, shift, sine
        function_\f \b, \c, \d
        add.l   %d4,\a                  /*  8 clocks */
        add.l   60-4*\word(%sp),\a      /* 18 */
        addi.l  #\sine,\a               /* 16 */
        rotate  \shift, \a              /* 19 on average */
        add.l   \b,\a                   /*  8 */
        .set    .Lstep, .Lstep + 1
.endm

#define REGISTER_a %d0
#define REGISTER_b %d1
#define REGISTER_c %d2
#define REGISTER_d %d3
#define STEP(f, a, b, c, d, word, shift, sine) \
    step f, REGISTER_##a, REGISTER_##b, REGISTER_##c, REGISTER_##d, word, shift, sine

FUNCTION(compress_blocks)
        begin_blocks 64
        movem.l (%a3),%d0-%d3
.Lblock:
        /* Reversing the whole block makes its words big-endian, last word first. At 12 clocks a byte
         * that beats swapping in a register, and works at an odd address. */
        lea     64(%sp),%a1
        .rept   64
        move.b  (%a0)+,-(%a1)
        .endr

        .set    .Lstep, 0
#include "hash/md5_steps.h"

        movea.l %a3,%a1
        .irp    word, %d0, %d1, %d2, %d3
        add.l   (%a1),\word
        move.l  \word,(%a1)+
        .endr
        end_blocks 64, .Lblock
END(compress_blocks)
