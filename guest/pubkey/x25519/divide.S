/* Division modulo p = 2^255 - 19 by the binary GCD, in constant time: see number.h. It takes a third
 * of the time of raising to the power p - 2.
 *
 * To find x / z, it keeps two pairs (n, c), each with n x = c z modulo p. They start as (z, x) and
 * (p, 0), and the second n is always odd. In a step, if the first n is odd too, the pair with the
 * smaller n becomes the second, and their difference the first. Then the first pair is halved. That
 * takes a bit off one n, until the first is 0 and the second is 1, whose c is the quotient.
 *
 * A secret only chooses where to read. Each step writes both pairs to the other of two buffers. */
#include <asm.h>

#define SAVED %d2-%d7/%a2-%a4/%a6
#define NUMBER 32
#define PAIR (2 * NUMBER)
#define STEPS (256 + 255 - 1)

#define STEPS_LEFT 0
#define BUFFERS 2
#define FRAME (BUFFERS + 4 * PAIR)
#define QUOTIENT (FRAME + 44)
#define DIVIDEND (QUOTIENT + 4)
#define DIVISOR (QUOTIENT + 8)

        .section .rodata.multiples_of_p, "a"
        .even
.macro  multiple lowest, middle, highest
        .long   \lowest
        .fill   6, 4, \middle
        .long   \highest
.endm

/* A pair of zeros. From .Lto_even on, what makes a difference of two c's even and not negative, by
 * whether it is odd (2) and whether it is negative (1). */
.Lzeros:
        multiple 0, 0, 0
.Lto_even:
        multiple 0, 0, 0
        multiple -38, -1, -1
.Lp:    multiple -19, -1, 0x7FFFFFFF
        multiple -19, -1, 0x7FFFFFFF

/* Adds or subtracts the number at `pointer`, to or from D0 to D7. The lowest long is left in A4, as
 * D0 has to serve as the spare. */
.macro  combine op, pointer
        \op\().l (\pointer)+,%d0
        move.l  %d0,%a4
        .irp    long, %d1, %d2, %d3, %d4, %d5, %d6, %d7
        move.l  (\pointer)+,%d0
        \op\()x.l %d0,\long
        .endr
.endm

/* After `combine`. */
.macro  store_half to
        move.l  %a4,%d0
        lsr.l   #1,%d7
        .irp    long, %d6, %d5, %d4, %d3, %d2, %d1, %d0
        roxr.l  #1,\long
        .endr
        movem.l %d0-%d7,\to
.endm

/* Takes p off D0 to D7, and puts it back if that borrowed. */
.macro  reduce_once
        lea     .Lp(%pc),%a1
        combine sub, %a1
        subx.w  %d0,%d0
        and.w   #.Lp-.Lto_even,%d0
        lea     .Lto_even(%pc),%a1
        add.w   %d0,%a1
        move.l  %a4,%d0
        combine add, %a1
        move.l  %a4,%d0
.endm

FUNCTION(divide_numbers)
        movem.l SAVED,-(%sp)
        lea     -FRAME(%sp),%sp
        lea     BUFFERS(%sp),%a2        /* this step's pairs */
        lea     2*PAIR(%a2),%a3         /* the next step's */
        move.w  #STEPS,STEPS_LEFT(%sp)

        move.l  DIVISOR(%sp),%a0
        movem.l (%a0),%d0-%d7
        movem.l %d0-%d7,(%a2)
        move.l  DIVIDEND(%sp),%a0       /* each c is kept below p, and 2^256 is 2 p + 38 */
        movem.l (%a0),%d0-%d7
        reduce_once
        reduce_once
        movem.l %d0-%d7,NUMBER(%a2)
        movem.l .Lp(%pc),%d0-%d7
        movem.l %d0-%d7,PAIR(%a2)
        movem.l .Lzeros(%pc),%d0-%d7
        movem.l %d0-%d7,PAIR+NUMBER(%a2)

1:      movem.l (%a2),%d0-%d7
        lea     PAIR(%a2),%a6
        move.l  %a6,%a1
        combine sub, %a1
        subx.w  %d1,%d1                 /* ones if the first n is the smaller */
        moveq   #1,%d0
        and.w   2(%a2),%d0
        neg.l   %d0                     /* ones if it is odd */
        and.w   %d0,%d1
        and.w   #PAIR,%d1
        lea     (%a2,%d1.w),%a0         /* the pair to subtract from */
        sub.w   %d1,%a6                 /* the pair to keep */
        lea     .Lzeros(%pc),%a1
        move.l  %a6,%d1
        sub.l   %a1,%d1
        and.l   %d0,%d1
        add.l   %d1,%a1                 /* what to subtract: that pair, or zeros */

        movem.l (%a6)+,%d0-%d7
        movem.l %d0-%d7,PAIR(%a3)
        movem.l (%a6),%d0-%d7
        movem.l %d0-%d7,PAIR+NUMBER(%a3)

        movem.l (%a0)+,%d0-%d7
        combine sub, %a1
        store_half (%a3)

        movem.l (%a0),%d0-%d7
        combine sub, %a1
        move.w  %a4,%d0
        addx.w  %d0,%d0
        and.w   #3,%d0
        lsl.w   #5,%d0
        lea     .Lto_even(%pc),%a1
        add.w   %d0,%a1
        move.l  %a4,%d0
        combine add, %a1
        store_half NUMBER(%a3)

        exg     %a2,%a3
        subq.w  #1,STEPS_LEFT(%sp)
        bne.w   1b

        move.l  QUOTIENT(%sp),%a0
        movem.l PAIR+NUMBER(%a2),%d0-%d7
        movem.l %d0-%d7,(%a0)
        lea     FRAME(%sp),%sp
        movem.l (%sp)+,SAVED
        rts
END(divide_numbers)
