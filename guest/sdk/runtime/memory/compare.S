/* memcmp. It stops at the first difference, as every C library's does, so its time shows where
 * that is. It returns the difference of those two bytes. */
#include "../routine.h"

/* DBNE counts in the low word of D1 alone. */
        .macro  next_65536 loop
#if INT_BYTES == 4
        sub.l   #0x10000,%d1
        bcc.s   \loop
#endif
        .endm

FUNCTION(memcmp)
        movem.l 4(%sp),%d0-%d1
        move.l  %d0,%a0
        move.l  %d1,%a1
        or.w    %d1,%d0
        load_size 12, %d1
        lsr.w   #1,%d0
        bcs.s   .Lodd

        /* D0 keeps the bits of the count that one pass of the loop leaves. */
#if INT_BYTES == 2
.Leven: moveq   #3,%d0
#else
.Leven: move.l  #~0x3FFFC,%d0
#endif
        and.l   %d1,%d0
        lsr.l   #2,%d1
        subq.l  #1,%d1
        bcs.s   .Lrest
1:      cmpm.l  (%a1)+,(%a0)+
        dbne    %d1,1b
        bne.s   .Lwithin_long
        tst.l   %d0
        bne.s   2f
        rts
2:      next_65536 1b

        /* D0 bytes are left, and three at most. */
.Lrest: subq.w  #1,%d0
        bcs.s   .Lequal
1:      cmpm.b  (%a1)+,(%a0)+
        dbne    %d0,1b
        bne.s   .Ldifferent
.Lequal:
        moveq   #0,%d0
        rts

.Lwithin_long:
        subq.l  #4,%a0
        subq.l  #4,%a1
1:      cmpm.b  (%a1)+,(%a0)+
        beq.s   1b
.Ldifferent:
        moveq   #0,%d0
        moveq   #0,%d1
        move.b  -(%a0),%d0
        move.b  -(%a1),%d1
        sub.l   %d1,%d0
        rts

.Lodd:  move.w  %a0,%d0
        sub.w   %a1,%d0
        lsr.w   #1,%d0
        bcs.s   .Lbytes
        subq.l  #1,%d1
        bcs.s   .Lequal
        cmpm.b  (%a1)+,(%a0)+
        beq.s   .Leven
        bra.s   .Ldifferent

.Lbytes:
        moveq   #3,%d0
        and.w   %d1,%d0
        lsr.l   #2,%d1
        subq.l  #1,%d1
        bcs.s   .Lrest
1:      .rept   3
        cmpm.b  (%a1)+,(%a0)+
        bne.s   .Ldifferent
        .endr
        cmpm.b  (%a1)+,(%a0)+
        dbne    %d1,1b
        bne.s   .Ldifferent
        next_65536 1b
        bra.s   .Lrest
END(memcmp)
