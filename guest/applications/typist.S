/* For the tests of steps under the toy ROM: an event loop with a handler, named as by CodeWarrior.
 *
 * It draws "Ready", then "Tapped" for each tap and each key that is typed. Some keys do more:
 * '.' ends it with 7, '!' raises a fatal alert, '#' resets, '?' breaks into the debugger, and an
 * odd digit takes longer than an even one. */
#include <asm.h>

#define CALL(number) trap #15; .word number

        .macro  name text
        .byte   0x80 + .Lend\@ - .Lstart\@
.Lstart\@: .ascii "\text"
.Lend\@: .even
        .word   0
        .endm

        .macro  draw text, length, row
        move.l  #\row,-(%sp)
        move.w  #\length,-(%sp)
        pea     \text
        CALL(0xA220)                    /* WinDrawChars */
        lea     10(%sp),%sp
        .endm

FUNCTION(PilotMain)
        link    %a6,#-24
        pea     handle_event(%pc)
        clr.l   -(%sp)
        CALL(0xA19F)                    /* FrmSetEventHandler */
        addq.l  #8,%sp
        draw    ready(%pc), 5, 10
1:      pea     -1.w
        pea     -24(%a6)
        CALL(0xA11D)                    /* EvtGetEvent */
        CALL(0xA1A0)                    /* FrmDispatchEvent */
        addq.l  #8,%sp
        tst.w   %d0
        beq.s   1b
        unlk    %a6
        rts
        name    "PilotMain"

/* Returns 0 to go on. */
handle_event:
        link    %a6,#0
        move.l  8(%a6),%a0
        moveq   #1,%d0
        cmp.w   #22,(%a0)               /* appStopEvent */
        beq     9f
        cmp.w   #1,(%a0)                /* penDownEvent */
        bne.s   1f
        draw    tapped(%pc), 6, 20
        bra.s   8f
1:      cmp.w   #4,(%a0)                /* keyDownEvent */
        bne.s   8f
        move.b  9(%a0),%d1
        moveq   #7,%d0
        cmp.b   #'.',%d1
        beq.s   9f
        cmp.b   #'!',%d1
        bne.s   2f
        pea     alert(%pc)
        CALL(0xA0AD)                    /* SysFatalAlert */
2:      cmp.b   #0x23,%d1
        bne.s   3f
        CALL(0xA08C)                    /* SysReset */
3:      cmp.b   #'?',%d1
        bne.s   4f
        trap    #8
4:      btst    #0,%d1
        beq.s   5f
        nop
5:      draw    9(%a0), 1, 30
8:      moveq   #0,%d0
9:      unlk    %a6
        rts
        name    "HandleEvent"
END(PilotMain)

        .type   texts, @object
texts:
ready:  .ascii  "Ready"
tapped: .ascii  "Tapped"
alert:  .asciz  "Out of ink"
        .even
        .size   texts, . - texts
