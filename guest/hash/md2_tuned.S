/* MD2's compression function. Nearly all of it is the chain t = x[i] ^= S[t].
 *
 * The 48 bytes of x are kept as words at SP, so that MOVEM moves six at a time and each can index S
 * as it stands: 30 clocks a step, against 34 with bytes. A1 is S, D0 is S[t], D7 counts rounds. */
#include "hash/assembly.h"

.macro step word
        eor.b   %d0,\word               /*  4 clocks */
        move.b  (%a1,\word\().w),%d0    /* 14 */
.endm

/* Six steps on the words at A2, which leave t in D6 and not yet looked up. */
.macro six_steps
        movem.w (%a2)+,%d1-%d6          /* 36 clocks */
        .irp    word, %d1, %d2, %d3, %d4, %d5
        step    \word
        .endr
        eor.b   %d0,%d6
        movem.w %d1-%d6,-12(%a2)        /* 36 */
.endm

FUNCTION(compress_blocks)
        begin_blocks 96
        lea     MD2_SUBSTITUTION(%pc),%a1
.Lblock:
        /* Lays out x as digest, block and their XOR, and brings the checksum up to date. */
        movea.l %sp,%a2
        lea     16(%a3),%a4
        moveq   #0,%d0
        moveq   #0,%d1
        moveq   #0,%d2
        move.b  15(%a4),%d0
        .rept   16
        move.b  (%a0)+,%d1
        move.b  (%a3)+,%d2
        move.w  %d2,(%a2)+
        move.w  %d1,32-2(%a2)
        eor.b   %d1,%d2
        move.w  %d2,64-2(%a2)
        eor.b   %d1,%d0
        move.b  (%a1,%d0.w),%d0
        eor.b   %d0,(%a4)
        move.b  (%a4)+,%d0
        .endr

        move.b  (%a1),%d0
        moveq   #0,%d7
.Lround:
        movea.l %sp,%a2
        .rept   7
        six_steps
        move.b  (%a1,%d6.w),%d0
        .endr
        six_steps
        add.b   %d7,%d6
        move.b  (%a1,%d6.w),%d0
        addq.w  #1,%d7
        cmpi.w  #17,%d7
        bne     .Lround

        /* Of the last round, only the 16 steps that give the digest matter. */
        lea     -16(%a3),%a3
        movea.l %a3,%a4
        movea.l %sp,%a2
        .rept   16
        move.w  (%a2)+,%d1
        eor.b   %d0,%d1
        move.b  %d1,(%a4)+
        move.b  (%a1,%d1.w),%d0
        .endr
        end_blocks 96, .Lblock
END(compress_blocks)
