/* 32-bit multiplication. Debian's libgcc is 68020 code, so the SDK has its own routines. */
#include <asm.h>

/* (ah:al) * (bh:bl) = al * bl + ((ah * bl + al * bh) << 16), modulo 2^32 */
FUNCTION(__mulsi3)
        move.w  4(%sp),%d0
        mulu.w  10(%sp),%d0
        move.w  6(%sp),%d1
        mulu.w  8(%sp),%d1
        add.w   %d1,%d0
        swap    %d0
        clr.w   %d0
        move.w  6(%sp),%d1
        mulu.w  10(%sp),%d1
        add.l   %d1,%d0
        rts
END(__mulsi3)
