/* A ROM for the tests of `boot` and `--rom`, which cannot count on a real one.
 *
 * It starts a Palm V, ticks, and answers just the calls that install and run the driver with one
 * library, or an application with an event loop. While idle it echoes the serial port, sends '!'
 * while HotSync is pressed, and blackens the first eight pixels once the pen has been down. It
 * runs at any address. */
#include <asm.h>

#define FLASH 0x10C00000
#define STACK_BOTTOM 0x1000
#define STACK_TOP 0x4000
#define FRAME 0x4000
#define HEAP 0x5000

#define TICKS 0x100
#define FREE 0x104
#define APPLICATION 0x108 /* the code of the one to launch */
#define LIBRARY 0x10C
#define SWITCH 0x110      /* non-zero to launch */
#define PEN 0x111         /* non-zero while it is down */
#define KEY 0x112         /* the queue, of one */
#define HANDLER 0x114
#define COUNT 0x118       /* of databases */
#define OPEN 0x11A        /* the last one opened */
#define WAKE 0x11C
#define APP_INFO 0x120
#define LIBRARY_ENTRY 0x130
#define EVENT 0x140
#define DATABASES 0x200   /* 64 bytes each: the name, the type and the handle of the code */
#define KERNEL_STACK 0xF00

#define REGISTER(offset) (0xFFFFF000 + offset).w

        .section .text.main, "ax"
        .type   header, @object
header: .long   STACK_TOP, FLASH + main - header, 0xFEEDBEEF
        .word   3, 0x0020 /* the version, and the flag for the EZ */
        .org    header + 104
        .long   FLASH, .Lend - header
        .org    header + 256
        .size   header, . - header

FUNCTION(main)
        move.b  #0x43,REGISTER(0x40B)   /* PBSEL */
        move.b  #0,REGISTER(0x423)      /* PESEL */
        move.w  #0x8600,REGISTER(0x100) /* CSGBA */
        move.w  #0x0199,REGISTER(0x110) /* CSA */
        move.w  #0x129D,REGISTER(0x116) /* CSD */
        move.w  #0x8767,REGISTER(0xC02) /* DRAMC */
        move.w  #0x2490,REGISTER(0x200) /* PLLCR */
        move.w  #0,REGISTER(0xB0A)      /* WATCHDOG */
        move.l  #FRAME,REGISTER(0xA00)  /* LSSA */
        move.b  #10,REGISTER(0xA05)     /* LVPW */
        move.l  #(160 << 16) + 159,REGISTER(0xA08) /* LXMAX, LYMAX */
        move.b  #0x86,REGISTER(0xA27)   /* LCKCON */
        move.w  #0xE100,REGISTER(0x900) /* USTCNT */
        move.l  #(2 << 16) + 55268,REGISTER(0x602) /* TPRER, TCMP */
        move.w  #0x0033,REGISTER(0x600) /* TCTL */
        move.b  #0x18,REGISTER(0x300)   /* IVR */
        move.l  #~2,REGISTER(0x304)     /* IMR */
        lea     tick(%pc),%a0
        move.l  %a0,0x78.w
        lea     dispatch(%pc),%a0
        move.l  %a0,0xBC.w
        move.l  #HEAP,FREE.w

idle:   stop    #0x2000
        clr.l   -(%sp)
        pea     EVENT.w
        trap    #15
        .word   0xA11D                  /* EvtGetEvent */
        addq.l  #8,%sp
        btst    #1,REGISTER(0x429)      /* the pen */
        bne.s   1f
        st      FRAME.w
1:      btst    #4,REGISTER(0x419)      /* HotSync */
        bne.s   2f
        move.b  #'!',REGISTER(0x907)
2:      move.w  REGISTER(0x904),%d0     /* URX */
        btst    #13,%d0
        beq.s   3f
        move.b  %d0,REGISTER(0x907)
        bra.s   2b
3:      bclr    #0,SWITCH.w
        beq.s   idle
        sf      FRAME.w                 /* an application starts with a blank screen */
        move.l  APPLICATION.w,%a0
        jsr     (%a0)
        bra.s   idle

tick:   tst.w   REGISTER(0x60A)         /* TSTAT */
        move.w  #0,REGISTER(0x60A)
        addq.l  #1,TICKS.w
        rte

/* Like Palm OS's, it overwrites every scratch register. Unknown calls return 0 and a pointer. */
dispatch:
        move.l  2(%sp),%a0
        move.w  (%a0)+,%d2
        move.l  %a0,2(%sp)
        move.w  (%sp)+,%sr
        btst    #11,%d2
        bne.s   library_call
        moveq   #0,%d0
        lea     routines(%pc),%a1
1:      move.l  (%a1)+,%d1
        beq.s   2f
        cmp.w   %d1,%d2
        bne.s   1b
        swap    %d1
        jmp     (%a1,%d1.w)
2:      rts

library_call:
        move.l  LIBRARY_ENTRY.w,%a0
        add.b   %d2,%d2
        ext.w   %d2
        add.w   (%a0,%d2.w),%a0
        jmp     (%a0)

TimGetTicks:
        move.l  TICKS.w,%d0
        rts

MemPtrNew:
        move.l  4(%sp),%d1
allocate:
        move.l  FREE.w,%a0
        addq.l  #1,%d1
        bclr    #0,%d1
        add.l   %d1,FREE.w
        rts

MemHandleLock:
        move.l  4(%sp),%a0
        move.l  (%a0),%a0
        rts

/* A database's ID is the address of its entry. */
DmCreateDatabase:
        move.w  COUNT.w,%d1
        addq.w  #1,COUNT.w
        bsr.s   entry
        move.l  %d0,%a1
        move.l  14(%sp),32(%a1)
        move.l  6(%sp),%a0
1:      move.b  (%a0)+,(%a1)+
        bne.s   1b
        move.w  %d0,OPEN.w
        moveq   #0,%d0
        rts

DmNumDatabases:
        move.w  COUNT.w,%d0
        rts

DmGetDatabase:
        move.w  6(%sp),%d1
entry:  lsl.w   #6,%d1
        add.w   #DATABASES,%d1
        move.w  %d1,%d0
        rts

/* It finds no database by name, so 0 stands for the one that was created last. */
DmOpenDatabase:
        move.w  8(%sp),%d1
        beq.s   1f
        move.w  %d1,OPEN.w
1:      rts

DmGet1Resource:
        move.w  OPEN.w,%a0
        move.l  36(%a0),%a0
        cmp.l   #0x636F6465,4(%sp)      /* 'code' */
        beq.s   1f
        sub.l   %a0,%a0
1:      rts

MemHandleSize:
        move.l  4(%sp),%a0
        move.l  -4(%a0),%d0
        rts

DmDatabaseInfo:
        move.l  6(%sp),%d1
        bne.s   1f
        move.l  50(%sp),%a0
        move.l  #0x6C6E6368,(%a0)       /* 'lnch' */
        rts
1:      move.l  %d1,%a0
        move.l  46(%sp),%a1
        move.l  32(%a0),(%a1)
        move.l  10(%sp),%a1
2:      move.b  (%a0)+,(%a1)+
        bne.s   2b
        rts

/* Like Palm OS's kernel, it dozes on a stack of its own. */
EvtGetEvent:
        move.l  4(%sp),%a0
        moveq   #22,%d0                 /* appStopEvent */
        tst.b   SWITCH.w
        bne.s   3f
        moveq   #4,%d0                  /* keyDownEvent */
        move.w  KEY.w,8(%a0)
        beq.s   1f
        clr.w   KEY.w
        bra.s   3f
1:      moveq   #1,%d0                  /* penDownEvent */
        move.b  PEN.w,%d1
        btst    #1,REGISTER(0x429)
        seq     PEN.w
        bne.s   2f
        st      FRAME.w
        tst.b   %d1
        beq.s   3f
2:      moveq   #0,%d0                  /* nilEvent */
        bclr    #0,WAKE.w
        bne.s   3f
        tst.l   8(%sp)
        beq.s   3f
        move.l  %sp,KERNEL_STACK.w
        lea     KERNEL_STACK.w,%sp
        nop                             /* no other task is ready */
        trap    #15
        .word   0xA08D                  /* SysDoze */
        move.l  KERNEL_STACK.w,%sp
        bra.s   EvtGetEvent
3:      move.w  %d0,(%a0)
        rts

SysDoze:
        stop    #0x2000
        rts

EvtWakeup:
        move.b  #1,WAKE.w
        rts

EvtEnqueueKey:
        move.w  KEY.w,%d0
        bne.s   1f
        move.w  4(%sp),KEY.w
1:      rts

FrmSetEventHandler:
        move.l  8(%sp),HANDLER.w
        rts

FrmDispatchEvent:
        move.l  4(%sp),-(%sp)
        move.l  HANDLER.w,%a0
        jsr     (%a0)
        addq.l  #4,%sp
        rts

/* The size and the handle's cell lie in front of the chunk. */
DmNewResource:
        move.l  14(%sp),%d1
        addq.l  #8,%d1
        bsr     allocate
        move.l  14(%sp),(%a0)+
        lea     4(%a0),%a1
        move.l  %a1,(%a0)
        cmp.l   #0x636F6465,8(%sp)      /* 'code' */
        bne.s   1f
        move.w  OPEN.w,%a1
        move.l  %a0,36(%a1)
        rts
1:      cmp.l   #0x6C696272,8(%sp)      /* 'libr' */
        bne.s   2f
        move.l  %a1,LIBRARY.w
2:      rts

SysUIAppSwitch:
        move.w  8(%sp),%d1
        bne.s   1f
        move.w  OPEN.w,%d1
1:      move.w  %d1,%a0
        move.l  36(%a0),%a0
        move.l  (%a0),APPLICATION.w
        move.l  12(%sp),(APP_INFO + 2).w
        move.b  #1,SWITCH.w
        rts

SysAppStartup:
        move.l  4(%sp),%a0
        move.l  #APP_INFO,(%a0)
        rts

SysGetStackInfo:
        movem.l 4(%sp),%a0-%a1
        move.l  #STACK_BOTTOM,(%a0)
        move.l  #STACK_TOP - 1,(%a1)
        rts

SysLibLoad:
        pea     LIBRARY_ENTRY.w
        clr.w   -(%sp)
        move.l  LIBRARY.w,%a0
        jsr     (%a0)
        addq.l  #6,%sp
        rts
END(main)

        .macro  routine name, word
        .word   \name - . - 4, \word
        .endm

        .type   routines, @object
routines:
        routine TimGetTicks, 0xA0F7
        routine MemPtrNew, 0xA013
        routine MemHandleLock, 0xA021
        routine DmDatabaseInfo, 0xA046
        routine DmNewResource, 0xA06C
        routine SysUIAppSwitch, 0xA0A7
        routine SysAppStartup, 0xA08F
        routine SysGetStackInfo, 0xA33D
        routine SysLibLoad, 0xA2AC
        routine EvtGetEvent, 0xA11D
        routine SysDoze, 0xA08D
        routine EvtWakeup, 0xA12F
        routine EvtEnqueueKey, 0xA12D
        routine FrmSetEventHandler, 0xA19F
        routine FrmDispatchEvent, 0xA1A0
        routine DmCreateDatabase, 0xA041
        routine DmNumDatabases, 0xA043
        routine DmGetDatabase, 0xA044
        routine DmOpenDatabase, 0xA049
        routine DmGet1Resource, 0xA060
        routine MemHandleSize, 0xA02D
        .long   0
        .size   routines, . - routines
.Lend:
