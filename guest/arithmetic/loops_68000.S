/* The inner loops of digits.h in assembly. DBF and MOVE leave the X flag alone, so it carries
 * from one digit to the next. */
#include <asm.h>

/* (result, a, b, n) */
.macro  add_or_subtract operation
        move.l  %a2,-(%sp)
        move.w  %d2,-(%sp)
        movem.l 10(%sp),%a0-%a2
        move.w  22(%sp),%d2
        sub.w   %d0,%d0                 /* clears X */
        bra.s   2f
1:      move.w  (%a1)+,%d0
        move.w  (%a2)+,%d1
        \operation %d1,%d0
        move.w  %d0,(%a0)+
2:      dbf     %d2,1b
        moveq   #0,%d0
        addx.w  %d0,%d0
        move.w  (%sp)+,%d2
        move.l  (%sp)+,%a2
        rts
.endm

FUNCTION(digits_add)
        add_or_subtract addx.w
END(digits_add)

FUNCTION(digits_subtract)
        add_or_subtract subx.w
END(digits_subtract)

/* (result, a, n, factor). The carry is D0 + X: a product's high half is at most $FFFE, so the two
 * fit one digit with the low half's own carry. */
.macro  apply_product operation
        movem.l %d2-%d4,-(%sp)
        movem.l 16(%sp),%a0-%a1
        movem.w 24(%sp),%d2-%d3
        moveq   #0,%d4
        sub.l   %d0,%d0
        bra.s   2f
1:      move.w  (%a1)+,%d1
        mulu.w  %d3,%d1
        addx.l  %d1,%d0
        \operation %d0,(%a0)+
        clr.w   %d0
        swap    %d0
2:      dbf     %d2,1b
        addx.w  %d4,%d0
        movem.l (%sp)+,%d2-%d4
        rts
.endm

FUNCTION(digits_add_product)
        apply_product add.w
END(digits_add_product)

FUNCTION(digits_subtract_product)
        apply_product sub.w
END(digits_subtract_product)

/* void digits_halve(Digit *a, int n), for n of 1 or more. */
FUNCTION(digits_halve)
        move.l  4(%sp),%a0
        move.w  8(%sp),%d0
        add.w   %d0,%a0
        add.w   %d0,%a0
        subq.w  #1,%d0                  /* clears X */
1:      roxr.w  -(%a0)
        dbf     %d0,1b
        rts
END(digits_halve)
