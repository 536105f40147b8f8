/* SHA-1's compression function. The schedule and the steps each want most of the registers, so the
 * schedule is computed first, into 80 longs at SP. */
#include "hash/assembly.h"

/* One word of the schedule, in 70 clocks. `recent` holds w[t-3] and is left with w[t]. `old` holds
 * w[t-16] and is left with w[t-14], which two words on is w[t-16] again. */
.macro expand recent, old
        eor.l   \old,\recent
        move.l  (%a1)+,\old
        eor.l   \old,\recent
        move.l  (%a2)+,%d2              /* w[t-8] */
        eor.l   %d2,\recent
        rol.l   #1,\recent
        move.l  \recent,(%a4)+
.endm

/* Each function adds its value to `sum`. */
.macro choose sum, b, c, d
        move.l  \c,%d5
        eor.l   \d,%d5
        and.l   \b,%d5
        eor.l   \d,%d5
        add.l   %d5,\sum
.endm

.macro parity sum, b, c, d
        move.l  \b,%d5
        eor.l   \c,%d5
        eor.l   \d,%d5
        add.l   %d5,\sum
.endm

/* (b & c) ^ (d & (b ^ c)), in a form that needs one scratch register */
.macro majority sum, b, c, d
        move.l  \b,%d5
        and.l   \c,%d5
        add.l   %d5,\sum
        move.l  \b,%d5
        eor.l   \c,%d5
        and.l   \d,%d5
        add.l   %d5,\sum
.endm

/* 64 clocks, and 28 to 48 for the function. The words change names, not registers. */
.macro step f, a, b, c, d, e
        \f      \e, \b, \c, \d
        move.l  \a,%d5
        rotate  5, %d5
        add.l   %d5,\e
        add.l   (%a1)+,\e
        add.l   %d6,\e
        rotate  30, \b
.endm

.macro twenty_steps f, constant
        move.l  #\constant,%d6
        .rept   4
        step    \f, %d0, %d1, %d2, %d3, %d4
        step    \f, %d4, %d0, %d1, %d2, %d3
        step    \f, %d3, %d4, %d0, %d1, %d2
        step    \f, %d2, %d3, %d4, %d0, %d1
        step    \f, %d1, %d2, %d3, %d4, %d0
        .endr
.endm

FUNCTION(compress_blocks)
        begin_blocks 320
.Lblock:
        movea.l %sp,%a4
        move.w  %a0,%d0
        lsr.w   #1,%d0
        bcs     .Lodd_address
        .rept   16
        move.l  (%a0)+,(%a4)+
        .endr

.Lschedule:
        movea.l %sp,%a1
        movem.l (%a1)+,%d0-%d1
        lea     4*8(%sp),%a2
        movem.l 4*13(%sp),%d5-%d7
        .rept   10
        expand  %d5, %d0
        expand  %d6, %d1
        expand  %d7, %d0
        expand  %d5, %d1
        expand  %d6, %d0
        expand  %d7, %d1
        .endr
        expand  %d5, %d0
        expand  %d6, %d1
        expand  %d7, %d0
        expand  %d5, %d1

        movem.l (%a3),%d0-%d4
        movea.l %sp,%a1
        twenty_steps choose, 0x5A827999
        twenty_steps parity, 0x6ED9EBA1
        twenty_steps majority, 0x8F1BBCDC
        twenty_steps parity, 0xCA62C1D6

        movea.l %a3,%a1
        .irp    word, %d0, %d1, %d2, %d3, %d4
        add.l   \word,(%a1)+
        .endr
        end_blocks 320, .Lblock

.Lodd_address:
        .rept   64
        move.b  (%a0)+,(%a4)+
        .endr
        bra     .Lschedule
END(compress_blocks)
