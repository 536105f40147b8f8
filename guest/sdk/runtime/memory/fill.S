/* memset. It fills downwards, and so ends at the address that it returns. Its time depends on the
 * count and the address, and never on the value. */
#include "../routine.h"

#define TO 4
#define VALUE_BYTE (8 + INT_BYTES - 1)
#define COUNT (8 + INT_BYTES)

/* From this count on, MOVEM repays the saving of its registers. */
#define LARGE 448
#define SAVED %d2-%d7

FUNCTION(memset)
        movep.w VALUE_BYTE(%sp),%d0
        move.b  VALUE_BYTE(%sp),%d0
        move.w  %d0,%d1
        swap    %d0
        move.w  %d1,%d0
        load_size COUNT, %d1
        move.l  TO(%sp),%a0
        add.l   %d1,%a0
        move.l  %d1,%a1

        /* Up to 127 whole longs at an even address need no loop. */
        moveq   #1,%d1
        and.w   TO + 2(%sp),%d1
        bne.s   .Lany
        move.l  %a1,%d1
#if INT_BYTES == 2
        and.w   #~508,%d1
#else
        and.l   #~508,%d1
#endif
        beq.w   .Lwhole_longs

.Lany:  move.w  %a0,%d1
        lsr.w   #1,%d1
        exg     %d1,%a1
        bcc.s   1f
        subq.l  #1,%d1
        bcs.s   4f
        move.b  %d0,-(%a0)
1:      cmp.l   #LARGE,%d1
        bcc.s   .Llarge

        /* Enters the loop so that its first round does the odd longs. */
.Lrest: move.l  %d2,%a1
        moveq   #60,%d2
        and.w   %d1,%d2
        lsr.w   #1,%d2
        neg.w   %d2
        ror.l   #2,%d1
        lsr.w   #4,%d1
        jmp     2f(%pc,%d2.w)
1:      .rept   16
        move.l  %d0,-(%a0)
        .endr
2:      dbf     %d1,1b
        move.l  %a1,%d2
        add.l   %d1,%d1
        bcc.s   3f
        move.w  %d0,-(%a0)
        tst.l   %d1
3:      bpl.s   4f
        move.b  %d0,-(%a0)
4:      move.l  %a0,%d0
        rts

        /* Each MOVEM fills 32 bytes. The loop is entered in the same way. */
.Llarge:
        movem.l %d1/SAVED/%a2,-(%sp)
        move.w  %d1,%d2
        and.w   #0xE0,%d2
        lsr.w   #3,%d2
        neg.w   %d2
        move.w  %d2,%a2
        lsr.l   #8,%d1
        .irp    register, %d2, %d3, %d4, %d5, %d6, %d7, %a1
        move.l  %d0,\register
        .endr
        jmp     2f(%pc,%a2.w)
1:      .rept   8
        movem.l %d0/SAVED/%a1,-(%a0)
        .endr
2:      dbf     %d1,1b
        movem.l (%sp)+,%d1/SAVED/%a2
        and.w   #31,%d1
        ext.l   %d1
        bra.w   .Lrest

        .rept   127
        move.l  %d0,-(%a0)
        .endr
1:      move.l  %a0,%d0
        rts
.Lwhole_longs:
        sub.w   %a1,%d1
        asr.w   #1,%d1
        jmp     1b(%pc,%d1.w)
END(memset)
