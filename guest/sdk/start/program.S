/* The entry point of a program that has constructors or destructors. Any other starts at main. */
#include <asm.h>

FUNCTION(construct_and_run)
        movem.l %d2/%a2,-(%sp)
        lea     _constructors,%a2
        bra.s   2f
1:      move.l  (%a2)+,%a0
        jsr     (%a0)
2:      cmp.l   #_destructors,%a2
        bcs.s   1b

        jsr     main
        move.l  %d0,%d2

        lea     _destructors_end,%a2
        bra.s   4f
3:      move.l  -(%a2),%a0
        jsr     (%a0)
4:      cmp.l   #_destructors,%a2
        bhi.s   3b

        move.l  %d2,%d0
        movem.l (%sp)+,%d2/%a2
        rts
END(construct_and_run)
