/* Multiplication. MULU's time shows the bits of its source, so the second operand is always the
 * source: a secret times a constant then takes a fixed time. x1 and x0 are the words of a long x. */
#include "../routine.h"

/* a * b = a0 * b0 + ((a1 * b0 + a0 * b1) << 16), modulo 2^32 */
FUNCTION(__mulsi3)
        lea     4(%sp),%a0
        move.w  (%a0)+,%d1
        move.w  (%a0)+,%d0
        move.w  %d0,%a1
        mulu.w  (%a0)+,%d0
        mulu.w  (%a0),%d1
        add.w   %d0,%d1
        move.w  %a1,%d0
        mulu.w  (%a0),%d0
        swap    %d0
        add.w   %d1,%d0
        swap    %d0
        rts
END(__mulsi3)

/* The operands are ah:a and bh:b. */
#define AH 4
#define A 8
#define BH 12
#define B 16

/* Adds x0 * y0 to D0, and leaves x1 * y0 + x0 * y1 in D2, added to it or not. Uses D1. */
        .macro  cross_product x, y, accumulate
        move.w  \x + 2(%sp),%d1
        .if     \accumulate
        mulu.w  \y(%sp),%d1
        add.w   %d1,%d2
        move.w  \x + 2(%sp),%d1
        .else
        move.w  %d1,%d2
        mulu.w  \y(%sp),%d2
        .endif
        mulu.w  \y + 2(%sp),%d1
        add.l   %d1,%d0
        move.w  \x(%sp),%d1
        mulu.w  \y + 2(%sp),%d1
        add.w   %d1,%d2
        .endm

/* GCC also calls this for 32 x 32 -> 64 bits, with high halves of 0 or -1. Those need no MULU. */
FUNCTION(__muldi3)
        move.l  %d2,%a1
        move.l  A(%sp),%d1
        move.l  %d1,%d0
        swap    %d0
        move.w  %d0,%d2
        mulu.w  B + 2(%sp),%d2
        move.l  %d2,%a0
        move.w  %d1,%d2
        mulu.w  B(%sp),%d2
        mulu.w  B + 2(%sp),%d1
        mulu.w  B(%sp),%d0
        /* D0:D1 += (a1 * b0 + a0 * b1) << 16, a sum of 33 bits. */
        add.l   %a0,%d2
        move.w  %d2,%a0
        clr.w   %d2
        addx.w  %d2,%d2
        swap    %d2
        swap    %d1
        add.w   %a0,%d1
        addx.l  %d2,%d0
        swap    %d1

        /* ah = 0 and ah = -1 take one path, so that the first operand's sign does not show. */
        moveq   #1,%d2
        add.l   AH(%sp),%d2
        subq.l  #1,%d2
        bhi.s   .Lwide_a
        and.l   B(%sp),%d2
        sub.l   %d2,%d0
        move.l  BH(%sp),%d2
        bne.s   1f
        move.l  %a1,%d2
        rts
1:      addq.l  #1,%d2
        bne.s   2f
        sub.l   A(%sp),%d0
        move.l  %a1,%d2
        rts
2:      move.l  %d1,%a0
        moveq   #0,%d2
        bra.s   .Lwide_b

.Lwide_a:
        move.l  %d1,%a0
        cross_product AH, B, 0
        tst.l   BH(%sp)
        beq.s   3f
.Lwide_b:
        cross_product A, BH, 1
3:      swap    %d0
        add.w   %d2,%d0
        swap    %d0
        move.l  %a0,%d1
        move.l  %a1,%d2
        rts
END(__muldi3)
