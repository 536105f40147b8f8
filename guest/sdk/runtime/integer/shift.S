/* 64-bit shifts. A shift costs 2 clocks a bit, so whole words move by being loaded from another
 * place. The value's words lie at 4, 6, 8 and 10(SP). GCC passes the count as a long. */
#include "../routine.h"

#define COUNT 14

FUNCTION(__ashldi3)
        move.w  COUNT(%sp),%d1
        moveq   #16,%d0
        sub.w   %d1,%d0
        bls.s   1f
        move.l  %d2,%a0
        move.w  8(%sp),%d2
        lsr.w   %d0,%d2
        move.l  4(%sp),%d0
        lsl.l   %d1,%d0
        or.w    %d2,%d0
        move.w  %d1,%d2
        move.l  8(%sp),%d1
        lsl.l   %d2,%d1
        move.l  %a0,%d2
        rts

1:      sub.w   #32,%d1
        bcc.s   2f
        move.l  %d2,%a0
        move.w  %d0,%d2
        neg.w   %d2
        move.l  6(%sp),%d0
        lsl.l   %d2,%d0
        moveq   #0,%d1
        move.w  10(%sp),%d1
        lsl.l   %d2,%d1
        swap    %d1
        or.w    %d1,%d0
        clr.w   %d1
        move.l  %a0,%d2
        rts

2:      cmp.w   #16,%d1
        bcc.s   3f
        move.l  8(%sp),%d0
        lsl.l   %d1,%d0
        moveq   #0,%d1
        rts

3:      subq.w  #8,%d1
        subq.w  #8,%d1
        move.w  10(%sp),%d0
        lsl.w   %d1,%d0
        swap    %d0
        clr.w   %d0
        moveq   #0,%d1
        rts
END(__ashldi3)

        .macro  shift_right name, shift
        function \name
        move.w  COUNT(%sp),%d0
        moveq   #16,%d1
        sub.w   %d0,%d1
        bls.s   1f
        move.l  %d2,%a0
        move.w  6(%sp),%d2
        lsl.w   %d1,%d2
        move.l  8(%sp),%d1
        lsr.l   %d0,%d1
        swap    %d1
        or.w    %d2,%d1
        swap    %d1
        move.w  %d0,%d2
        move.l  4(%sp),%d0
        \shift\().l %d2,%d0
        move.l  %a0,%d2
        rts

1:      sub.w   #32,%d0
        bcc.s   2f
        move.l  %d2,%a0
        move.w  %d1,%d2
        neg.w   %d2
        move.l  6(%sp),%d1
        lsr.l   %d2,%d1
        /* The top word, shifted across a zero word, gives D0 and the bits that D1 lacks. */
        move.l  4(%sp),%d0
        clr.w   %d0
        \shift\().l %d2,%d0
        swap    %d1
        or.w    %d0,%d1
        swap    %d1
        .ifc    \shift, asr
        swap    %d0
        ext.l   %d0
        .else
        clr.w   %d0
        swap    %d0
        .endif
        move.l  %a0,%d2
        rts

2:      cmp.w   #16,%d0
        bcc.s   3f
        move.l  4(%sp),%d1
        \shift\().l %d0,%d1
        .ifc    \shift, asr
        move.l  %d1,%d0
        add.l   %d0,%d0
        subx.l  %d0,%d0
        .else
        moveq   #0,%d0
        .endif
        rts

3:      subq.w  #8,%d0
        subq.w  #8,%d0
        .ifc    \shift, asr
        move.w  4(%sp),%d1
        asr.w   %d0,%d1
        ext.l   %d1
        move.l  %d1,%d0
        swap    %d0
        ext.l   %d0
        .else
        moveq   #0,%d1
        move.w  4(%sp),%d1
        lsr.w   %d0,%d1
        moveq   #0,%d0
        .endif
        rts
        end_function \name
        .endm

        shift_right __lshrdi3, lsr
        shift_right __ashrdi3, asr
