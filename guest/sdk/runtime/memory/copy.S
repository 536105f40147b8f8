/* memcpy and memmove. Their time depends on the count and the addresses, and never on the bytes. */
#include "../routine.h"

#define TO 4
#define FROM 8
#define COUNT 12
#define COUNT_WORD (COUNT + INT_BYTES - 2)

/* From this count on, MOVEM repays the saving of its registers. A5 belongs to Palm OS. */
#define LARGE 512
#define SAVED %d2-%d7/%a2-%a4/%a6
#define CARRIERS %d0/SAVED
#define CARRIED 44

        .macro  step size, direction
        .ifc    \direction, up
        move.\size (%a0)+,(%a1)+
        .else
        move.\size -(%a0),-(%a1)
        .endif
        .endm

        .macro  return_destination
        move.l  TO(%sp),%d0
        move.l  %d0,%a0
        rts
        .endm

/* Copies D1 bytes from A0 to A1, which are both even, and returns. */
        .macro  copy_even direction
        cmp.l   #LARGE,%d1
        bcc.s   5f
        /* Enters the loop so that its first round does the odd longs. */
1:      moveq   #60,%d0
        and.w   %d1,%d0
        lsr.w   #1,%d0
        neg.w   %d0
        ror.l   #2,%d1
        lsr.w   #4,%d1
        jmp     3f(%pc,%d0.w)
2:      .rept   16
        step    l, \direction
        .endr
3:      dbf     %d1,2b
        add.l   %d1,%d1
        bcc.s   4f
        step    w, \direction
        tst.l   %d1
4:      bpl.s   4f
        step    b, \direction
4:      return_destination

5:      movem.l SAVED,-(%sp)
        sub.l   #4 * CARRIED,%d1
6:      .ifc    \direction, up
        .irp    part, 0, 1, 2, 3
        movem.l (%a0)+,CARRIERS
        movem.l CARRIERS,\part * CARRIED(%a1)
        .endr
        lea     4 * CARRIED(%a1),%a1
        .else
        lea     -4 * CARRIED(%a0),%a0
        .irp    part, 3, 2, 1, 0
        movem.l \part * CARRIED(%a0),CARRIERS
        movem.l CARRIERS,-(%a1)
        .endr
        .endif
        sub.l   #4 * CARRIED,%d1
        bcc.s   6b
        add.l   #4 * CARRIED,%d1
        movem.l (%sp)+,SAVED
        bra.w   1b
        .endm

/* Copies D1 bytes from A0 to A1, one at a time, and returns. */
        .macro  copy_bytes direction
        moveq   #15,%d0
        and.w   %d1,%d0
        add.w   %d0,%d0
        neg.w   %d0
        lsr.l   #4,%d1
        jmp     2f(%pc,%d0.w)
1:      .rept   16
        step    b, \direction
        .endr
2:      dbf     %d1,1b
#if INT_BYTES == 4
        sub.l   #0x10000,%d1
        bcc.s   1b
#endif
        return_destination
        .endm

/* For A0 and A1 of which one is odd, or both. */
        .macro  copy_odd direction
        move.w  %a0,%d0
        sub.w   %a1,%d0
        lsr.w   #1,%d0
        bcs.s   .Lbytes_\direction
        subq.l  #1,%d1
        bcs.s   1f
        step    b, \direction
        bra.w   .Leven_\direction
1:      return_destination
.Lbytes_\direction:
        copy_bytes \direction
        .endm

FUNCTION(memcpy)
        movem.l TO(%sp),%d0-%d1
.Lupwards:
        move.l  %d0,%a1
        move.l  %d1,%a0
        or.w    %d0,%d1
        lsr.w   #1,%d1
        bcs.w   .Lodd
        /* Up to 127 whole longs, as in most of a cipher's calls, need no loop. */
#if INT_BYTES == 2
        move.w  #~508,%d1
        and.w   COUNT(%sp),%d1
#else
        move.l  #~508,%d1
        and.l   COUNT(%sp),%d1
#endif
        beq.w   .Lwhole_longs
        load_size COUNT, %d1
.Leven_up:
        copy_even up
.Lodd:  load_size COUNT, %d1
        copy_odd up

        .rept   127
        step    l, up
        .endr
1:      move.l  %d0,%a0
        rts
.Lwhole_longs:
        sub.w   COUNT_WORD(%sp),%d1
        asr.w   #1,%d1
        jmp     1b(%pc,%d1.w)
END(memcpy)

/* It enters the code above, and not whatever memcpy a guest may bring. */
FUNCTION(memmove)
        movem.l TO(%sp),%d0-%d1
        cmp.l   %d0,%d1
        bcc.w   .Lupwards
        move.l  %d0,%a1
        move.l  %d1,%a0
        load_size COUNT, %d1
        add.l   %d1,%a0
        add.l   %d1,%a1
        move.w  %a0,%d0
        lsr.w   #1,%d0
        bcs.w   .Lodd_down
        move.w  %a1,%d0
        lsr.w   #1,%d0
        bcs.w   .Lbytes_down
.Leven_down:
        copy_even down
.Lodd_down:
        copy_odd down
END(memmove)
