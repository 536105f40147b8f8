/* Addition and subtraction of ten digits, unrolled, for field_p160.c. */
#include <asm.h>

/* (result, a, b); returns the carry or the borrow. */
.macro  ten_digits operation
        move.l  %a2,-(%sp)
        movem.l 8(%sp),%a0-%a2
        sub.w   %d0,%d0                 /* clears X */
        .rept   10
        move.w  (%a1)+,%d0
        move.w  (%a2)+,%d1
        \operation %d1,%d0
        move.w  %d0,(%a0)+
        .endr
        subx.w  %d0,%d0
        move.l  (%sp)+,%a2
        rts
.endm

FUNCTION(p160_add)
        ten_digits addx.w
END(p160_add)

FUNCTION(p160_subtract)
        ten_digits subx.w
END(p160_subtract)
