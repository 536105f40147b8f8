/* 32-bit division. */
#include <asm.h>

/* Divides D0 by D1: quotient in D0, remainder in D1. Uses D2, which is kept in A0. */
FUNCTION(__divide32)
        move.l  %d2,%a0
        cmp.l   #0xFFFF,%d1
        bhi.s   .Lwide

        /* A 16-bit divisor: two DIVUs, the first one's remainder leading into the second. */
        move.l  %d0,%d2
        clr.w   %d2
        swap    %d2
        divu.w  %d1,%d2
        swap    %d0
        move.w  %d2,%d0
        swap    %d0
        move.w  %d0,%d2
        divu.w  %d1,%d2
        move.w  %d2,%d0
        clr.w   %d2
        swap    %d2
        move.l  %d2,%d1
        move.l  %a0,%d2
        rts

        /* The quotient has 16 bits at most: shift and subtract, from the dividend's high half.
         * The remainder never exceeds the bits shifted in so far, so it cannot overflow. */
.Lwide: move.l  %d1,%a1
        move.l  %d0,%d1
        clr.w   %d1
        swap    %d1
        swap    %d0
        clr.w   %d0
        moveq   #15,%d2
1:      add.l   %d0,%d0
        addx.l  %d1,%d1
        cmp.l   %a1,%d1
        bcs.s   2f
        sub.l   %a1,%d1
        addq.w  #1,%d0
2:      dbf     %d2,1b
        move.l  %a0,%d2
        rts
END(__divide32)

FUNCTION(__udivsi3)
        movem.l 4(%sp),%d0-%d1
        bra.w   __divide32
END(__udivsi3)

FUNCTION(__umodsi3)
        movem.l 4(%sp),%d0-%d1
        bsr.w   __divide32
        move.l  %d1,%d0
        rts
END(__umodsi3)

/* As __divide32, on the operands' magnitudes. */
FUNCTION(__divide32_magnitudes)
        tst.l   %d0
        bpl.s   1f
        neg.l   %d0
1:      tst.l   %d1
        bpl.s   2f
        neg.l   %d1
2:      bra.w   __divide32
END(__divide32_magnitudes)

FUNCTION(__divsi3)
        movem.l 4(%sp),%d0-%d1
        bsr.w   __divide32_magnitudes
        move.b  4(%sp),%d1
        bpl.s   1f
        neg.l   %d0
1:      move.b  8(%sp),%d1
        bpl.s   2f
        neg.l   %d0
2:      rts
END(__divsi3)

/* The remainder has the dividend's sign. */
FUNCTION(__modsi3)
        movem.l 4(%sp),%d0-%d1
        bsr.w   __divide32_magnitudes
        move.l  %d1,%d0
        tst.b   4(%sp)
        bpl.s   1f
        neg.l   %d0
1:      rts
END(__modsi3)
