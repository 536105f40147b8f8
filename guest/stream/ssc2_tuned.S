/* void ssc2_laps(Context *, uint8_t *data, unsigned laps)
 *
 * Encrypts 17 words for each lap, at an even address. A lap takes the ring once round from p = 17,
 * so every index but the multiplexer's is a constant.
 *
 * D0 to D3 are the LFSR, D4 to D6 scratch and D7 a mask. A0 is the data, A1 ring[1], and A2 and A3
 * follow p and q. */
#include <asm.h>

#define RING(index) 16+4*(index)

/* The arguments name the LFSR before the clock. The new word replaces s4, so that the filter sees
 * (s4, s1, s2, s3). */
.macro word s1, s2, s3, s4
        move.w  \s3,%d4                 /* the LFSR: 30 clocks */
        lsr.w   #1,%d4
        roxr.l  #1,\s4
        eor.l   \s2,\s4

        ori.w   #1,\s3                  /* the filter: 74 or 80. The next clock drops this bit. */
        move.l  \s1,%d5
        move.l  \s4,%d4
        add.l   \s3,%d4
        bcc.s   1f
        eor.l   \s3,%d5
1:      swap    %d4
        add.l   %d5,%d4
        move.l  \s1,%d5
        eor.l   \s2,%d5
        addx.l  %d5,%d4

    .if .Lp == 12
        lea     4*17(%a1),%a3           /* q wraps */
    .endif
        move.l  -(%a2),%d6              /* the ring: 48 */
        move.l  -(%a3),%d5
        add.l   %d6,%d5
        move.l  %d5,(%a2)
        .set    .Lp, (.Lp + 15) % 17 + 1

        move.b  (%a2),%d5               /* the multiplexer: 54 */
        lsr.b   #2,%d5
        addi.b  #4*.Lp,%d5
        and.w   %d7,%d5
        swap    %d6
        add.l   (%a1,%d5.w),%d6

        eor.l   %d6,%d4                 /* the message: 28 */
        eor.l   %d4,(%a0)+
.endm

FUNCTION(ssc2_laps)
        movem.l %d2-%d7/%a2-%a4,-(%sp)
        movea.l 40(%sp),%a4
        movea.l 44(%sp),%a0
        movem.l (%a4),%d0-%d3
        lea     RING(1)(%a4),%a1
        lea     RING(5+1)(%a4),%a3
        moveq   #4*15,%d7
.Llap:
        lea     RING(17+1)(%a4),%a2
        .set    .Lp, 17
        .rept   4
        word    %d0, %d1, %d2, %d3
        word    %d3, %d0, %d1, %d2
        word    %d2, %d3, %d0, %d1
        word    %d1, %d2, %d3, %d0
        .endr
        word    %d0, %d1, %d2, %d3
        exg     %d2,%d3                 /* 17 clocks leave the LFSR one place out */
        exg     %d1,%d2
        exg     %d0,%d1
        subq.w  #1,48(%sp)
        bne     .Llap

        movem.l %d0-%d3,(%a4)
        movem.l (%sp)+,%d2-%d7/%a2-%a4
        rts
END(ssc2_laps)
