/* Shared by the hashes in assembly, each of which defines compress_blocks for hash/blocks.h. */
#include <asm.h>

/* Rotates a long left by a constant, the shortest way: 8 clocks and 2 a bit, or 4 for SWAP. */
.macro rotate count, register
    .if \count <= 8
        rol.l   #\count,\register
    .elseif \count >= 24
        ror.l   #32-\count,\register
    .else
        swap    \register
      .if \count < 16
        ror.l   #16-\count,\register
      .elseif \count > 16
        rol.l   #\count-16,\register
      .endif
    .endif
.endm

/* Saves the registers and makes room for `frame` bytes at SP. Then A0 is the data and A3 the state. */
.macro begin_blocks frame
        movem.l %d2-%d7/%a2-%a4,-(%sp)
        movea.l 40(%sp),%a3
        movea.l 44(%sp),%a0
        lea     -\frame(%sp),%sp
.endm

/* Goes to `again` while blocks are left, and then returns. */
.macro end_blocks frame, again
        subq.w  #1,\frame+48(%sp)
        bne     \again
        lea     \frame(%sp),%sp
        movem.l (%sp)+,%d2-%d7/%a2-%a4
        rts
.endm
