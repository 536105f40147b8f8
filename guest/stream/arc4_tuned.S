/* ARC4 with a state of bytes. The index x is a pointer that walks the state, so the message goes in
 * runs that end where x wraps. A1 is the state, A2 the entry at x, and D2 is y. */
#include <asm.h>

/* The context: 256 bytes of state, then two words. */
#define NEXT_X 256
#define Y 258

ASM_GUEST_NEEDS(260, 64)

#define UNROLLED 32

FUNCTION(guest_setup)
        movem.l %d2/%a2-%a4,-(%sp)
        movea.l 20(%sp),%a1
        movea.l 24(%sp),%a0
        movea.l (%a0)+,%a3              /* the key */
        movea.l (%a0),%a4
        adda.l  %a3,%a4                 /* its end */

        movea.l %a1,%a2
        move.l  #0x00010203,%d1
        move.l  #0x04040404,%d2
1:      move.l  %d1,(%a2)+
        add.l   %d2,%d1
        bcc     1b
        move.l  #1<<16,(%a2)            /* NEXT_X and Y */

        movea.l %a1,%a2
        moveq   #0,%d2
        move.w  #255,%d0
.Lrepeat_key:
        movea.l %a3,%a0
.Lmix:  move.b  (%a2),%d1
        add.b   %d1,%d2
        add.b   (%a0)+,%d2
        move.b  (%a1,%d2.w),(%a2)+
        move.b  %d1,(%a1,%d2.w)
        cmpa.l  %a0,%a4
        dbeq    %d0,.Lmix
        bne     1f                      /* the state has ended within the key */
        dbra    %d0,.Lrepeat_key
1:      movem.l (%sp)+,%d2/%a2-%a4
        moveq   #0,%d0
        rts
END(guest_setup)

FUNCTION(guest_process)
        movem.l %d2-%d5/%a2,-(%sp)
        movea.l 24(%sp),%a1
        movea.l 28(%sp),%a0
        move.w  34(%sp),%d4             /* the bytes left */
        movem.w NEXT_X(%a1),%d0/%d2
        moveq   #0,%d3
.Lrun:
        move.w  #256,%d5
        sub.w   %d0,%d5
        cmp.w   %d4,%d5
        bls     1f
        move.w  %d4,%d5
1:      lea     (%a1,%d0.w),%a2
        add.b   %d5,%d0
        sub.w   %d5,%d4

        /* The first pass skips as many steps as the run lacks of a whole number of passes. */
        moveq   #0,%d1
        sub.w   %d5,%d1
        andi.w  #UNROLLED-1,%d1
        mulu.w  #(.Lpass_end-.Lpass)/UNROLLED,%d1
        jmp     .Lpass(%pc,%d1.w)
.Lpass:
        .rept   UNROLLED
        move.b  (%a2),%d1               /*  8 clocks */
        add.b   %d1,%d2                 /*  4 */
        move.b  (%a1,%d2.w),%d3         /* 14 */
        move.b  %d1,(%a1,%d2.w)         /* 14 */
        move.b  %d3,(%a2)+              /*  8 */
        add.b   %d1,%d3                 /*  4 */
        move.b  (%a1,%d3.w),%d3         /* 14 */
        eor.b   %d3,(%a0)+              /* 12, and 78 in all */
        .endr
.Lpass_end:
        subi.w  #UNROLLED,%d5
        bgt     .Lpass
        tst.w   %d4
        bne     .Lrun

        movem.w %d0/%d2,NEXT_X(%a1)
        movem.l (%sp)+,%d2-%d5/%a2
        moveq   #0,%d0
        rts
END(guest_process)
