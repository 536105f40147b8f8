/* Three loops that leave the bus idle for none, two thirds and nearly all of their clocks.
 * With two wait states, a turn of each takes about 1,200 clocks. */
#include <asm.h>

#define TURNS 75000

        .macro  timed_loop copies, instruction
        move.l  #TURNS,%d0
1:      .rept   \copies
        \instruction
        .endr
        subq.l  #1,%d0
        bne     1b
        .endm

/* Each MOVEM is 25 bus cycles back to back. It reads the registers just saved, and one word more. */
FUNCTION(bus_loop)
        movem.l %d1-%d7/%a1-%a4,-(%sp)
        timed_loop 8, "movem.l (%sp),%d1-%d7/%a1-%a4"
        movem.l (%sp)+,%d1-%d7/%a1-%a4
        rts
END(bus_loop)

/* One bus cycle, then 12 idle clocks: about as long as one of the display's bursts. */
FUNCTION(shift_loop)
        timed_loop 64, "rol.l #4,%d1"
        rts
END(shift_loop)

/* One bus cycle, then 66 idle clocks, since every bit of the source is set. */
FUNCTION(multiply_loop)
        move.l  %d2,-(%sp)
        moveq   #-1,%d1
        timed_loop 16, "mulu.w %d1,%d2"
        move.l  (%sp)+,%d2
        rts
END(multiply_loop)
