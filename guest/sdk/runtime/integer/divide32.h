/* 32-bit division, for divide.S. */

/* One step of the search for the divisor's top bit. D1 is the divisor with its words exchanged. */
        .macro  normalise bits
        cmp.w   #1 << (16 - \bits),%d1
        bcc.s   9f
        rol.l   #\bits,%d1
        subq.w  #\bits,%d2
9:
        .endm

/* Leaves the quotient or the remainder of D0 by D1 in D0, and returns. */
        .macro  divide32 wanted
        move.l  %d1,%a1
        swap    %d1
        tst.w   %d1
        bne.s   2f
        swap    %d1
        divu.w  %d1,%d0
        bvs.s   1f
        .ifc    \wanted, quotient
        move.w  %d0,%d1
        move.l  %d1,%d0
        .else
        clr.w   %d0
        swap    %d0
        .endif
        rts

        /* The quotient has two words. The first one's remainder leads into the second. */
1:      move.w  %d0,%a0
        clr.w   %d0
        swap    %d0
        divu.w  %d1,%d0
        .ifc    \wanted, quotient
        move.w  %d0,%a1
        move.w  %a0,%d0
        divu.w  %d1,%d0
        swap    %d0
        move.w  %a1,%d0
        .else
        move.w  %a0,%d0
        divu.w  %d1,%d0
        clr.w   %d0
        .endif
        swap    %d0
        rts

2:      cmp.l   %a1,%d0
        bcc.s   3f
        .ifc    \wanted, quotient
        moveq   #0,%d0
        .endif
        rts

        /* Both operands, shifted until the divisor fits a word, give the quotient or one more. */
3:      move.l  %d2,%a0
        moveq   #16,%d2
        normalise 8
        normalise 4
        normalise 2
        tst.w   %d1
        bmi.s   4f
        rol.l   #1,%d1
        subq.w  #1,%d2
4:      exg     %d0,%d2
        move.l  %d2,-(%sp)
        lsr.l   %d0,%d2
        divu.w  %d1,%d2
        .ifc    \wanted, quotient
        /* The divisor's lost bits cannot outweigh a remainder that is as large as the quotient. */
        moveq   #0,%d0
        move.w  %d2,%d0
        swap    %d2
        cmp.w   %d0,%d2
        bcs.s   5f
        addq.l  #4,%sp
        move.l  %a0,%d2
        rts
5:      swap    %d2
        .endif
        move.l  %a1,%d1
        move.w  %d1,%d0
        swap    %d1
        mulu.w  %d2,%d0
        mulu.w  %d2,%d1
        swap    %d0
        add.w   %d1,%d0
        swap    %d0
        neg.l   %d0
        add.l   (%sp)+,%d0
        cmp.l   %a1,%d0
        bcs.s   6f
        .ifc    \wanted, quotient
        subq.w  #1,%d2
6:      moveq   #0,%d0
        move.w  %d2,%d0
        .else
        add.l   %a1,%d0
6:
        .endif
        move.l  %a0,%d2
        rts
        .endm

/* The second entry of each takes its operands in D0 and D1. */
FUNCTION(__udivsi3)
        movem.l 4(%sp),%d0-%d1
.Lquotient32:
        divide32 quotient
END(__udivsi3)

FUNCTION(__umodsi3)
        movem.l 4(%sp),%d0-%d1
.Lremainder32:
        divide32 remainder
END(__umodsi3)

FUNCTION(__divsi3)
        move.l  8(%sp),%d1
        bmi.s   2f
        move.l  4(%sp),%d0
        bpl.w   .Lquotient32
        neg.l   %d0
1:      bsr.w   .Lquotient32
        neg.l   %d0
        rts
2:      neg.l   %d1
        move.l  4(%sp),%d0
        bpl.s   1b
        neg.l   %d0
        bra.w   .Lquotient32
END(__divsi3)

/* The remainder has the dividend's sign. */
FUNCTION(__modsi3)
        move.l  8(%sp),%d1
        bpl.s   1f
        neg.l   %d1
1:      move.l  4(%sp),%d0
        bpl.w   .Lremainder32
        neg.l   %d0
        bsr.w   .Lremainder32
        neg.l   %d0
        rts
END(__modsi3)
