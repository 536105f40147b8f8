/* SSC2's two long loops, for ssc2.c. D0 to D3 are the LFSR, and D4 to D6 scratch. */
#include <asm.h>

/* The context starts with the LFSR. */
#define RING(index) 16+4*(index)

/* The arguments name the LFSR before the clock. The new word replaces s4, so that the filter sees
 * (s4, s1, s2, s3). Its value is left in D4. */
.macro clock_and_filter s1, s2, s3, s4
        move.w  \s3,%d4                 /* the LFSR: 30 clocks */
        lsr.w   #1,%d4
        roxr.l  #1,\s4
        eor.l   \s2,\s4

        ori.w   #1,\s3                  /* the filter: 66 or 72. The next clock drops this bit. */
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
.endm

/* Four clocks bring the LFSR's words back to their registers. */
.macro four_times action
        \action %d0, %d1, %d2, %d3
        \action %d3, %d0, %d1, %d2
        \action %d2, %d3, %d0, %d1
        \action %d1, %d2, %d3, %d0
.endm

.macro stir s1, s2, s3, s4
        clock_and_filter \s1, \s2, \s3, \s4
        add.l   %d4,\s4
.endm

/* void stir_lfsr(Context *) */
FUNCTION(stir_lfsr)
        movem.l %d2-%d6,-(%sp)
        movea.l 24(%sp),%a0
        movem.l (%a0),%d0-%d3
        moveq   #128/4-1,%d6
.Lstir: four_times stir
        dbra    %d6,.Lstir
        movem.l %d0-%d3,(%a0)
        movem.l (%sp)+,%d2-%d6
        rts
END(stir_lfsr)

.macro word s1, s2, s3, s4
        clock_and_filter \s1, \s2, \s3, \s4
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

/* void run_laps(Context *, uint8_t *data, unsigned laps)
 *
 * Encrypts 17 words for each lap, at an even address. A lap takes the ring once round from p = 17,
 * so every index but the multiplexer's is a constant. A0 is the data, A1 ring[1], A2 and A3 follow
 * p and q, and D7 is a mask. */
FUNCTION(run_laps)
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
        four_times word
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
END(run_laps)
