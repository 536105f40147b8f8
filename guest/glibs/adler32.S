/* For the tests: a GLib that computes Adler-32 (RFC 1950), with its state in its globals.
 * 1 start(), 2 add(data, word length), 3 finish(result), 4 refuse(byte code). */
#include <asm.h>

#define MODULUS 65521
/* The globals. The client finds the dispatcher in the first long. */
#define SUMS 4
#define GLOBALS_BYTES 8

/* main(word, LibRef *library, void **clean_up) */
FUNCTION(main)
        pea     GLOBALS_BYTES
        trap    #15
        .word   0xA013                  /* MemPtrNew */
        addq.l  #4,%sp
        lea     dispatch(%pc),%a1
        move.l  %a1,(%a0)
        move.l  6(%sp),%a1
        move.l  %a0,4(%a1)
        lea     clean_up(%pc),%a0
        move.l  10(%sp),%a1
        move.l  %a0,(%a1)
        rts

/* clean_up(word, LibRef *library) */
clean_up:
        move.l  6(%sp),%a0
        move.l  4(%a0),-(%sp)
        trap    #15
        .word   0xA012                  /* MemChunkFree */
        addq.l  #4,%sp
        rts

/* Takes the function's number and the LibRef off the stack, and leaves the globals in A1. */
dispatch:
        move.l  (%sp)+,%d0
        move.l  (%sp)+,%a1
        move.l  4(%a1),%a1
        subq.w  #2,%d0
        beq.s   add
        bmi.s   start
        subq.w  #1,%d0
        beq.s   finish
        move.b  4(%sp),%d0
        rts

start:  moveq   #1,%d0
        move.l  %d0,SUMS(%a1)
        rts

finish: move.l  4(%sp),%a0
        move.l  SUMS(%a1),(%a0)
        rts

add:    move.l  4(%sp),%a0
        move.w  8(%sp),%d2
        move.l  SUMS(%a1),%d1
        bra.s   2f
1:      moveq   #0,%d0
        move.b  (%a0)+,%d0
        bsr.s   accumulate
        move.w  %d1,%d0
        swap    %d1
        bsr.s   accumulate
        swap    %d1
2:      dbf     %d2,1b
        move.l  %d1,SUMS(%a1)
        rts

/* Adds the low word of D0 to that of D1, modulo MODULUS. */
accumulate:
        add.w   %d0,%d1
        bcs.s   3f
        cmp.w   #MODULUS,%d1
        bcs.s   4f
3:      sub.w   #MODULUS,%d1
4:      rts
END(main)
