#include "../routine.h"

/* The first of these carries the return address. */
#define KEPT %d1-%d7/%a2-%a4/%a6-%a7

FUNCTION(setjmp)
        move.l  (%sp),%d1
        move.l  4(%sp),%a0
        movem.l KEPT,(%a0)
        moveq   #0,%d0
        rts
END(setjmp)

FUNCTION(longjmp)
        move.l  4(%sp),%a0
        load_size 8, %d0
        bne.s   1f
        moveq   #1,%d0
1:      movem.l (%a0),KEPT
        move.l  %d1,(%sp)
        rts
END(longjmp)
