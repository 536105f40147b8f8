/* 64-bit division, for divide.S: Knuth's algorithm D, with a DIVU for each word of the quotient. */

/* Divides D0 and the top word of D1 by D2, whose top bit is set and whose top word is also in D3.
 * D0 must be less than D2, and becomes the remainder. D1 moves up a word, and takes the quotient.
 * Uses D4. */
        .macro  quotient_word
        swap    %d1
        divu.w  %d3,%d0
        bvs.s   7f
        move.w  %d0,%d4
        move.w  %d1,%d0
        move.w  %d4,%d1
        mulu.w  %d2,%d4
        sub.l   %d4,%d0
        bcc.s   9f
        bra.s   8f
        /* The estimate is 65,536. */
7:      sub.l   %d2,%d0
        swap    %d0
        move.w  %d1,%d0
        clr.w   %d1
8:      subq.w  #1,%d1
        add.l   %d2,%d0
        bcc.s   8b
9:
        .endm

        .macro  count_zeros_step bits
        cmp.w   #1 << (16 - \bits),%d4
        bcc.s   9f
        lsl.w   #\bits,%d4
        addq.w  #\bits,%d5
9:
        .endm

/* Counts in D5 the leading zeros of the divisor's top word, which is in D4. Then shifts the dividend
 * left by as much, from D0:D1 into the five words of D6:D0:D1. */
        .macro  normalise_dividend
        moveq   #0,%d5
        count_zeros_step 8
        count_zeros_step 4
        count_zeros_step 2
        tst.w   %d4
        bmi.s   9f
        addq.w  #1,%d5
9:      move.l  %d0,%d6
        clr.w   %d6
        rol.l   %d5,%d6
        lsl.l   %d5,%d0
        shift_low_half %d0, %d1
        .endm

/* Shifts `low` left by D5, and adds the bits that leave it to `high`. Uses D4. */
        .macro  shift_low_half high, low
        move.l  \low,%d4
        clr.w   %d4
        rol.l   %d5,%d4
        or.w    %d4,\high
        lsl.l   %d5,\low
        .endm

/* Readies the dividend's top three words, in D6:D0, and the divisor in D2 for quotient_word. */
        .macro  first_quotient_word
        moveq   #0,%d1
        move.w  %d0,%d1
        swap    %d1
        move.w  %d6,%d0
        swap    %d0
        quotient_word
        .endm

/* The divisor, in A1, has one word. Each DIVU's remainder leads into the next. */
        .macro  divide_by_word wanted
        move.l  %d2,%a0
        exg     %d3,%a1
        move.l  %d0,%d2
        moveq   #0,%d0
        cmp.l   %d3,%d2
        bcc.s   1f
        swap    %d2
        bra.s   3f
1:      divu.w  %d3,%d2
        bvc.s   2f
        move.w  %d2,-(%sp)
        clr.w   %d2
        swap    %d2
        divu.w  %d3,%d2
        move.w  %d2,%d0
        swap    %d0
        move.w  (%sp)+,%d2
        divu.w  %d3,%d2
2:      move.w  %d2,%d0
3:      .rept   2
        swap    %d1
        move.w  %d1,%d2
        divu.w  %d3,%d2
        move.w  %d2,%d1
        .endr
        .ifc    \wanted, remainder
        swap    %d2
        moveq   #0,%d0
        moveq   #0,%d1
        move.w  %d2,%d1
        .endif
        move.l  %a0,%d2
        move.l  %a1,%d3
        rts
        .endm

/* The divisor, in A1, has two words. */
        .macro  divide_by_long wanted
        movem.l %d2-%d6,-(%sp)
        move.l  %a1,%d2
        move.l  %d2,%d4
        swap    %d4
        normalise_dividend
        lsl.l   %d5,%d2
        move.l  %d2,%d3
        swap    %d3
        /* The quotient's high half, in A0, is often zero. */
        tst.w   %d6
        bne.s   1f
        cmp.l   %d2,%d0
        bcs.s   2f
1:      move.l  %d1,%a1
        first_quotient_word
        move.l  %d1,%a0
        move.l  %a1,%d1
2:      quotient_word
        quotient_word
        .ifc    \wanted, quotient
        move.l  %a0,%d0
        .else
        lsr.l   %d5,%d0
        move.l  %d0,%d1
        moveq   #0,%d0
        .endif
        movem.l (%sp)+,%d2-%d6
        rts
        .endm

/* The divisor, in A0:A1, has three or four words. Its top 32 bits give the quotient, or up to two
 * more. The rest of it is kept in D7, and the rest of the dividend in D6. */
        .macro  divide_by_wide wanted, words
        .if     \words == 3
        move.w  %d2,%d4
        swap    %d2
        swap    %d7
        move.w  %d7,%d2
        clr.w   %d7
        .endif
        normalise_dividend
        lsl.l   %d5,%d2
        shift_low_half %d2, %d7
        move.l  %d2,%d3
        swap    %d3
        move.l  %d1,%a1
        first_quotient_word
        move.l  %a1,%d6
        .if     \words == 3
        swap    %d6
        swap    %d1
        move.w  %d6,%d1
        swap    %d1
        clr.w   %d6
        quotient_word
        .endif
        .ifc    \wanted, quotient
        /* The rest of the divisor cannot outweigh a remainder that is as large as the quotient. */
        cmp.l   %d1,%d0
        bcc.s   2f
        .endif

        /* D3:D4 = the quotient times the rest of the divisor */
        move.w  %d5,%a1
        moveq   #0,%d5
        move.l  %d7,%d3
        swap    %d3
        .if     \words == 3
        move.w  %d3,%d4
        mulu.w  %d1,%d4
        swap    %d1
        mulu.w  %d1,%d3
        swap    %d1
        swap    %d4
        move.w  %d4,%d5
        add.l   %d5,%d3
        clr.w   %d4
        .else
        move.w  %d7,%d4
        mulu.w  %d1,%d4
        mulu.w  %d1,%d3
        swap    %d4
        add.w   %d3,%d4
        swap    %d4
        clr.w   %d3
        swap    %d3
        addx.w  %d5,%d3
        .endif
        sub.l   %d4,%d6
        subx.l  %d3,%d0
        bcc.s   2f
1:      subq.l  #1,%d1
        add.l   %d7,%d6
        addx.l  %d2,%d0
        bcc.s   1b

2:      .ifc    \wanted, quotient
        moveq   #0,%d0
        .else
        move.l  %d6,%d1
        .if     \words == 3
        move.w  %d0,%d1
        swap    %d1
        clr.w   %d0
        swap    %d0
        .endif
        move.w  %a1,%d5
        moveq   #0,%d4
        move.w  %d0,%d4
        ror.l   %d5,%d4
        clr.w   %d4
        lsr.l   %d5,%d0
        lsr.l   %d5,%d1
        or.l    %d4,%d1
        .endif
        movem.l (%sp)+,%d2-%d7
        rts
        .endm

/* Leaves the quotient or the remainder of D0:D1 by A0:A1 in D0:D1, and returns. */
        .macro  divide64 wanted
        cmp.w   #0,%a0
        bne.w   .Lwide_\wanted
        tst.l   %d0
        bne.s   1f
        move.l  %d1,%d0
        move.l  %a1,%d1
        bsr.w   .L\wanted\()32
        move.l  %d0,%d1
        moveq   #0,%d0
        rts
1:      cmp.l   #0xFFFF,%a1
        bhi.s   .Llong_\wanted
        divide_by_word \wanted
.Llong_\wanted:
        divide_by_long \wanted

.Lwide_\wanted:
        cmp.l   %a0,%d0
        bcc.s   1f
        .ifc    \wanted, quotient
        moveq   #0,%d0
        moveq   #0,%d1
        .endif
        rts
1:      movem.l %d2-%d7,-(%sp)
        move.l  %a0,%d2
        move.l  %a1,%d7
        move.l  %d2,%d4
        swap    %d4
        tst.w   %d4
        beq.w   .Lthree_words_\wanted
        divide_by_wide \wanted, 4
.Lthree_words_\wanted:
        divide_by_wide \wanted, 3
        .endm

        .macro  negate
        neg.l   %d1
        negx.l  %d0
        .endm

/* Loads the operands of a signed division, and goes on at `positive` unless the divisor is negative. */
        .macro  load_divisor_magnitude positive
        movem.l 4(%sp),%d0-%d1/%a0-%a1
        tst.b   12(%sp)
        bpl.s   \positive
        exg     %d0,%a0
        exg     %d1,%a1
        negate
        exg     %d0,%a0
        exg     %d1,%a1
        .endm

FUNCTION(__udivdi3)
        movem.l 4(%sp),%d0-%d1/%a0-%a1
.Lquotient64:
        divide64 quotient
END(__udivdi3)

FUNCTION(__umoddi3)
        movem.l 4(%sp),%d0-%d1/%a0-%a1
.Lremainder64:
        divide64 remainder
END(__umoddi3)

FUNCTION(__divdi3)
        load_divisor_magnitude 1f
        tst.l   %d0
        bpl.s   2f
        negate
        bra.w   .Lquotient64
1:      tst.l   %d0
        bpl.w   .Lquotient64
        negate
2:      bsr.w   .Lquotient64
        negate
        rts
END(__divdi3)

FUNCTION(__moddi3)
        load_divisor_magnitude 1f
1:      tst.l   %d0
        bpl.w   .Lremainder64
        negate
        bsr.w   .Lremainder64
        negate
        rts
END(__moddi3)
