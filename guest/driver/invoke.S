/* Calls whose function and arguments are known only at run time. */
#include <asm.h>
#include "script.h"

#define LIBRARY_FUNCTIONS 128

/* uint32_t invoke(const Step *step, uint32_t hosted)
 * Palm OS's library dispatcher overwrites D2, which GCC expects a call to keep. */
FUNCTION(invoke)
        movem.l %d2-%d3/%a2-%a3,-(%sp)
        move.l  %sp,%a3
        move.l  20(%sp),%a1
        move.l  24(%sp),%d3
        move.w  STEP_WORDS(%a1),%d0
        lea     STEP_ARGUMENTS(%a1,%d0.w),%a0
        add.w   %d0,%a0
        bra.s   2f
1:      move.w  -(%a0),-(%sp)
2:      dbf     %d0,1b

        lea     .Lreturn(%pc),%a2
        move.l  STEP_ROUTE(%a1),%a0
        move.l  %a1,%d0
        moveq   #HOST_ENTER,%d1
        tst.w   %d3
        beq.s   3f
        trap    #13
3:      jmp     (%a0)
.Lreturn:
        moveq   #HOST_LEAVE,%d1
        tst.w   %d3
        beq.s   4f
        trap    #13
4:      move.l  %a3,%sp
        movem.l (%sp)+,%d2-%d3/%a2-%a3
        rts
END(invoke)

/* Each route starts with the step in A1, makes the call, and goes on at A2. */

/* A trap word is part of the code, which is write-protected: so one route for each function. */
FUNCTION(system_routes)
        .set    .Lfunction, 0
        .rept   LIBRARY_FUNCTIONS
        trap    #15
        .word   0xA800 + .Lfunction
        jmp     (%a2)
        .set    .Lfunction, .Lfunction + 1
        .endr
END(system_routes)

/* The target is the function. */
FUNCTION(direct_route)
        move.l  STEP_TARGET(%a1),%a0
        jsr     (%a0)
        jmp     (%a2)
END(direct_route)

/* The target is the GLib's LibRef. Its dispatcher, found through the first long of its globals,
 * wants the function's number and the LibRef on top of the return address. */
FUNCTION(glib_route)
        bsr.s   1f
        jmp     (%a2)
1:      move.l  STEP_TARGET(%a1),%a0
        move.l  %a0,-(%sp)
        move.w  STEP_FUNCTION(%a1),-(%sp)
        clr.w   -(%sp)
        move.l  4(%a0),%a0
        move.l  (%a0),%a0
        jmp     (%a0)
END(glib_route)
