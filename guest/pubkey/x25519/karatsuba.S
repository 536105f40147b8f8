/* See karatsuba.h. Two levels of Karatsuba's method leave nine products of 64 bits by 64, which are
 * small enough to be summed in registers: 144 MULUs in place of 256, and 90 for a square.
 *
 * Each level splits x into x0 + x1 B, and y likewise, and takes three products:
 *
 *     L = x0 y0      H = x1 y1      M = |x1 - x0| |y1 - y0|      x y = (L + H B)(1 + B) -/+ M B
 *
 * Differences, unlike sums, are no longer than the halves. M is added if their signs differ.
 *
 * MULU, MOVE and SWAP leave the X flag alone, so a chain of ADDX can run through them. */
#include <asm.h>

#define SAVED %d2-%d7/%a2-%a4/%a6
#define ARGUMENTS 44 /* above the saved registers and the return address */

/* Adds or subtracts, as `op` says, the next longs of a number in memory, with the carry. */
.macro  chain   op, pointer, spare, longs:vararg
        .irp    long, \longs
        move.l  (\pointer)+,\spare
        \op\()x.l \spare,\long
        .endr
.endm

/* Carries or borrows into the `count` longs at `offset` from `base`. It seldom passes the first. */
.macro  ripple  op, count, offset, base, done
        .set    .Lat, \offset
        .rept   \count
        bcc.s   \done
        \op\()q.l #1,.Lat(\base)
        .set    .Lat, .Lat + 4
        .endr
.endm

/* ---- 64 bits by 64. The product is left in D0 to D3. D4 is spare, and D5 must be zero. ----
 *
 * A product of words i and j lies across two longs if i + j is odd. Those are summed first, one word
 * too low, and moved up together. The others then go straight into place. */

.macro  times   word, factor, product
        move.w  \word,\product
        mulu.w  \factor,\product
.endm

.macro  gather  op, word, factor, sum
        times   \word, \factor, %d4
        \op\().l %d4,\sum
.endm

/* Moves D0 to D2, and the word in D3 above them, up by a word. */
.macro  up_a_word
        swap    %d3
        swap    %d2
        swap    %d1
        swap    %d0
        move.w  %d2,%d3
        move.w  %d1,%d2
        move.w  %d0,%d1
        clr.w   %d0
.endm

/* The words of x, as MOVEM.W loads them. The longs of y are in D6 and D7, where SWAP picks a word. */
#define X0 %a1
#define X1 %a0
#define X2 %a3
#define X3 %a2

.macro  multiply_64
        times   X1, %d6, %d0            /* y0 */
        times   X3, %d6, %d1            /* y0 */
        times   X3, %d7, %d2            /* y2 */
        gather  add, X1, %d7, %d1       /* y2 */
        addx.l  %d5,%d2
        swap    %d6
        swap    %d7
        gather  add, X0, %d7, %d1       /* y3 */
        addx.l  %d5,%d2                 /* a product has room for two carries */
        gather  add, X0, %d6, %d0       /* y1 */
        gather  addx, X2, %d6, %d1      /* y1 */
        gather  addx, X2, %d7, %d2      /* y3 */
        moveq   #0,%d3
        addx.w  %d5,%d3
        up_a_word

        gather  add, X1, %d6, %d1       /* y1 */
        gather  addx, X3, %d6, %d2      /* y1 */
        addx.l  %d5,%d3
        swap    %d6
        gather  add, X2, %d6, %d1       /* y0 */
        gather  addx, X1, %d7, %d2      /* y3 */
        addx.l  %d5,%d3
        gather  add, X0, %d6, %d0       /* y0 */
        move.w  %d7,%d6
        swap    %d7
        gather  addx, X0, %d7, %d1      /* y2 */
        gather  addx, X2, %d7, %d2      /* y2 */
        gather  addx, X3, %d6, %d3      /* y3 */
.endm

/* Here MOVEM.W loads the words into two data and two address registers. */
#define W0 %d7
#define W1 %d6
#define W2 %a1
#define W3 %a0

.macro  square_64
        times   W0, W1, %d0
        times   W3, W0, %d1
        move.w  W3,%d4
        times   W2, %d4, %d2
        gather  add, W2, W1, %d1
        addx.l  %d5,%d2
        moveq   #0,%d3
        up_a_word
        gather  add, W2, W0, %d1
        gather  addx, W3, W1, %d2
        addx.l  %d5,%d3

        add.l   %d0,%d0                 /* each of those counts twice */
        addx.l  %d1,%d1
        addx.l  %d2,%d2
        addx.l  %d3,%d3

        mulu.w  W0,W0
        add.l   W0,%d0
        mulu.w  W1,W1
        addx.l  W1,%d1
        gather  addx, W2, %d4, %d2
        gather  addx, W3, %d4, %d3
.endm

/* ---- 128 bits by 128. The product goes to the 32 bytes above the return address. ---- */

/* With H in D0 to D3 and L at A0, leaves longs 2 to 7 of (L + H B)(1 + B) in D6, D7 and D0 to D3,
 * and A0 at long 2. The first two longs are those of L. */
.macro  spread_128
        move.l  (%a0)+,%d6
        move.l  (%a0)+,%d7
        add.l   (%a0),%d0
        move.l  4(%a0),%d4
        addx.l  %d4,%d1
        addx.l  %d5,%d2
        addx.l  %d5,%d3
        add.l   %d0,%d6
        addx.l  %d1,%d7
        addx.l  %d2,%d0
        addx.l  %d3,%d1
        addx.l  %d5,%d2
        addx.l  %d5,%d3
.endm

/* Pops M, adds or subtracts it, and stores the product. */
.macro  finish_128 op
        \op\().l (%sp)+,%d6
        chain   \op, %sp, %d4, %d7, %d0, %d1
        \op\()x.l %d5,%d2
        \op\()x.l %d5,%d3
        move.l  %d6,(%a0)+
        move.l  %d7,(%a0)+
        movem.l %d0-%d3,(%a0)
.endm

/* Multiplies the numbers at A4 and A6, and steps past them. */
FUNCTION(karatsuba_multiply_128)
        moveq   #0,%d5
        movem.l (%a4),%d0-%d3
        movem.l (%a6),%a0-%a3
        move.l  %a2,%d6
        move.l  %a3,%d7
        move.l  %a1,%d4
        sub.l   %a0,%d6
        subx.l  %d4,%d7
        subx.w  %d4,%d4
        bcc.s   1f
        neg.l   %d6
        negx.l  %d7
1:      sub.l   %d0,%d2
        subx.l  %d1,%d3
        bcc.s   2f
        neg.l   %d2
        negx.l  %d3
        not.w   %d4
2:      move.w  %d4,-(%sp)              /* whether the signs differ */
        move.w  %d2,X0
        swap    %d2
        move.w  %d2,X1
        move.w  %d3,X2
        swap    %d3
        move.w  %d3,X3
        multiply_64
        movem.l %d0-%d3,-(%sp)          /* M */

        movem.w (%a4)+,%a0-%a3
        move.l  (%a6)+,%d6
        move.l  (%a6)+,%d7
        multiply_64
        movem.l %d0-%d3,22(%sp)         /* L */

        movem.w (%a4)+,%a0-%a3
        move.l  (%a6)+,%d6
        move.l  (%a6)+,%d7
        multiply_64                     /* H */
        lea     22(%sp),%a0
        spread_128
        tst.w   16(%sp)
        bne.s   3f
        finish_128 sub
        addq.l  #2,%sp
        rts
3:      finish_128 add
        addq.l  #2,%sp
        rts
END(karatsuba_multiply_128)

/* Squares the number at A4, and steps past it. */
FUNCTION(karatsuba_square_128)
        moveq   #0,%d5
        movem.l (%a4),%d0-%d3
        sub.l   %d0,%d2
        subx.l  %d1,%d3
        bcc.s   1f
        neg.l   %d2
        negx.l  %d3
1:      move.w  %d2,W0
        swap    %d2
        move.w  %d2,W1
        move.w  %d3,W2
        swap    %d3
        move.w  %d3,W3
        square_64
        movem.l %d0-%d3,-(%sp)          /* M */

        movem.w (%a4)+,%d6-%d7/%a0-%a1
        square_64
        movem.l %d0-%d3,20(%sp)         /* L */

        movem.w (%a4)+,%d6-%d7/%a0-%a1
        square_64                       /* H */
        lea     20(%sp),%a0
        spread_128
        finish_128 sub
        rts
END(karatsuba_square_128)

/* ---- 256 bits by 256, and the reduction. The frame holds L, H and M in that order, so that L and
 * H turn into the whole product where they lie. ---- */

#define L 0
#define H 32
#define M 64
#define DISTANCES 96
#define SIGNS_DIFFER 128
#define FRAME 130

/* Stores the distance between the halves of a number. Complements `sign`, if given, when the low
 * half is the greater. */
.macro  distance number, to, sign
        movem.l (\number),%d0-%d7
        sub.l   %d0,%d4
        subx.l  %d1,%d5
        subx.l  %d2,%d6
        subx.l  %d3,%d7
        bcc.s   1f
        neg.l   %d4
        negx.l  %d5
        negx.l  %d6
        negx.l  %d7
        .ifnb   \sign
        not.w   \sign
        .endif
1:      movem.l %d4-%d7,\to
.endm

/* Leaves the middle quarters of (L + H B)(1 + B) in D4 to D6, A3 and D0 to D3, and A0 at M. The
 * outer quarters are in the frame. */
.macro  spread_256
        movem.l L+16(%sp),%d0-%d3
        lea     H(%sp),%a0
        add.l   (%a0)+,%d0
        chain   add, %a0, %d4, %d1, %d2, %d3
        ripple  add, 4, H+16, %sp, 1f
1:      movem.l L(%sp),%d4-%d7
        add.l   %d0,%d4
        addx.l  %d1,%d5
        addx.l  %d2,%d6
        addx.l  %d3,%d7
        move.l  %d7,%a3
        chain   add, %a0, %d7, %d0, %d1, %d2, %d3
        ripple  add, 4, H+16, %sp, 2f
2:
.endm

/* Adds or subtracts M, and stores the middle quarters. */
.macro  finish_256 op
        \op\().l (%a0)+,%d4
        chain   \op, %a0, %d7, %d5, %d6
        move.l  (%a0)+,%d7
        exg     %d6,%a3                 /* ADDX wants data registers */
        \op\()x.l %d7,%d6
        move.l  %d6,%d7
        move.l  %a3,%d6
        movem.l %d4-%d7,L+16(%sp)
        chain   \op, %a0, %d7, %d0, %d1, %d2, %d3
        movem.l %d0-%d3,H(%sp)
        ripple  \op, 4, H+16, %sp, 1f
1:
.endm

/* 2^256 = 38. Adds or subtracts D0, which is 38 times what passed 2^256, at the number at A0. If that
 * wraps too, the number is so near the end that a further 38 stays within the lowest long. */
.macro  wrap    op
        \op\().l %d0,(%a0)
        ripple  \op, 7, 4, %a0, 1f
        bcc.s   1f
        moveq   #38,%d0
        \op\().l %d0,(%a0)
1:
.endm

/* Adds to a sum of two or three longs from D0 up, whose overflow is the word in D3. */
.macro  accumulate longs, low, middle, high, overflow
        add.l   \low,%d0
        addx.l  \middle,%d1
        .if     \longs == 3
        addx.l  \high,%d2
        .endif
        addx.w  \overflow,%d3
.endm

/* Some longs of (A1) + 38 (A0), to (A2), with the carry in A3 unless they are the first. Five
 * doublings and two additions take less time than two MULUs for each long. D7 is zero. */
.macro  fold    longs, operand, first
        movem.l (%a0)+,\operand
        move.l  %d4,%d0
        move.l  %d5,%d1
        .if     \longs == 3
        move.l  %d6,%d2
        .endif
        moveq   #0,%d3
        .irp    bit, 0, 0, 1, 1, 0      /* 38 is 100110 in binary */
        accumulate \longs, %d0, %d1, %d2, %d3
        .if     \bit
        accumulate \longs, %d4, %d5, %d6, %d7
        .endif
        .endr
        movem.l (%a1)+,\operand
        accumulate \longs, %d4, %d5, %d6, %d7
        .ifb    \first
        accumulate \longs, %a3, %d7, %d7, %d7
        .endif
        move.l  %d0,(%a2)+
        move.l  %d1,(%a2)+
        .if     \longs == 3
        move.l  %d2,(%a2)+
        .endif
        move.l  %d3,%a3
.endm

/* The end of both routines below: reduces the product in the frame into the first argument. */
FUNCTION(karatsuba_reduce)
        move.l  FRAME+ARGUMENTS(%sp),%a2
        lea     H(%sp),%a0
        move.l  %sp,%a1
        moveq   #0,%d7
        fold    3, %d4-%d6, first=1
        fold    3, %d4-%d6
        fold    2, %d4-%d5
        moveq   #38,%d0
        mulu.w  %d3,%d0
        lea     -32(%a2),%a0
        wrap    add
        lea     FRAME(%sp),%sp
        movem.l (%sp)+,SAVED
        rts
END(karatsuba_reduce)

FUNCTION(karatsuba_multiply)
        movem.l SAVED,-(%sp)
        movem.l ARGUMENTS+4(%sp),%a4/%a6
        clr.w   -(%sp)
        move.l  %sp,%a0
        distance %a6, -(%sp), (%a0)
        distance %a4, -(%sp), (%a0)
        move.l  %sp,%a4
        lea     16(%sp),%a6
        lea     -32(%sp),%sp
        bsr.w   karatsuba_multiply_128  /* M */
        movem.l FRAME-M+ARGUMENTS+4(%sp),%a4/%a6
        lea     16(%a4),%a4
        lea     16(%a6),%a6
        lea     -32(%sp),%sp
        bsr.w   karatsuba_multiply_128  /* H */
        lea     -32(%a4),%a4
        lea     -32(%a6),%a6
        lea     -32(%sp),%sp
        bsr.w   karatsuba_multiply_128  /* L */

        spread_256
        tst.w   SIGNS_DIFFER(%sp)
        bne.s   .Lsigns_differ
        finish_256 sub
        bra.w   karatsuba_reduce
.Lsigns_differ:
        finish_256 add
        bra.w   karatsuba_reduce
END(karatsuba_multiply)

FUNCTION(karatsuba_square)
        movem.l SAVED,-(%sp)
        move.l  ARGUMENTS+4(%sp),%a6
        lea     M-FRAME(%sp),%sp
        distance %a6, DISTANCES-M(%sp)
        lea     DISTANCES-M(%sp),%a4
        bsr.w   karatsuba_square_128    /* M */
        lea     16(%a6),%a4
        lea     -32(%sp),%sp
        bsr.w   karatsuba_square_128    /* H */
        move.l  %a6,%a4
        lea     -32(%sp),%sp
        bsr.w   karatsuba_square_128    /* L */

        spread_256
        finish_256 sub
        bra.w   karatsuba_reduce
END(karatsuba_square)

/* ---- The linear operations. ---- */

.macro  combine op
        move.l  %a2,-(%sp)
        movem.l 8(%sp),%a0-%a2
        move.l  (%a1)+,%d0
        \op\().l (%a2)+,%d0
        move.l  %d0,(%a0)+
        .rept   7
        move.l  (%a1)+,%d0
        chain   \op, %a2, %d1, %d0
        move.l  %d0,(%a0)+
        .endr
        move.l  (%sp)+,%a2
        subx.w  %d0,%d0                 /* MOVE has cleared C */
        bcc.s   1f
        lea     -32(%a0),%a0
        moveq   #38,%d0
        wrap    \op
        rts
.endm

FUNCTION(karatsuba_add)
        combine add
END(karatsuba_add)

FUNCTION(karatsuba_subtract)
        combine sub
END(karatsuba_subtract)

/* 121666 is twice a number that fits a word. For each long, D1:D0 is the sum and D2 the carry. */
FUNCTION(karatsuba_add_a24)
        movem.l %d2-%d5/%a2,-(%sp)
        movem.l 24(%sp),%a0-%a2
        moveq   #0,%d2
        move.w  #121666/2,%d4
        moveq   #0,%d5
        .rept   8
        times   (%a2)+, %d4, %d3
        times   (%a2)+, %d4, %d0
        swap    %d3
        moveq   #0,%d1
        move.w  %d3,%d1
        clr.w   %d3
        add.l   %d3,%d0
        addx.w  %d5,%d1
        add.l   %d0,%d0
        addx.l  %d1,%d1
        add.l   %d2,%d0
        addx.l  %d5,%d1
        add.l   (%a1)+,%d0
        addx.l  %d5,%d1
        move.l  %d0,(%a0)+
        move.l  %d1,%d2
        .endr
        lsl.l   #3,%d2                  /* 38 is 2 (2 (8 + 1) + 1) */
        add.l   %d1,%d2
        add.l   %d2,%d2
        add.l   %d1,%d2
        move.l  %d2,%d0
        add.l   %d0,%d0
        lea     -32(%a0),%a0
        wrap    add
        movem.l (%sp)+,%d2-%d5/%a2
        rts
END(karatsuba_add_a24)
