/* One use of each of five secrets, for the tests of `leakage`, `profile`, `trace` and `debug`. */
#include <asm.h>

#define VARIABLE(name, bytes) .bss; .even; .type name, @object; name: .skip bytes; END(name)

VARIABLE(rotation, 2)
VARIABLE(factor, 2)
VARIABLE(flag, 2)
VARIABLE(index, 2)
VARIABLE(length, 2)
VARIABLE(table, 256)

FUNCTION(main)
        bsr.w   rotate
        bsr.w   multiply
        bsr.w   choose
        bsr.w   fill
        bsr.w   look_up
        rts
END(main)

/* The counts of the two shifts add up to 16. */
FUNCTION(rotate)
        moveq   #15,%d1
        and.w   rotation,%d1
        lsl.w   %d1,%d0
        neg.w   %d1
        add.w   #16,%d1
        lsr.w   %d1,%d0
        rts
END(rotate)

FUNCTION(multiply)
        move.w  factor,%d1
        mulu.w  %d1,%d0
        rts
END(multiply)

FUNCTION(choose)
        bsr.w   count_down
        tst.w   flag
        bpl.s   1f
        bsr.w   count_down
1:      rts
END(choose)

/* Its branch goes both ways, but in the same pattern every time. */
FUNCTION(count_down)
        moveq   #9,%d1
1:      dbf     %d1,1b
        rts
END(count_down)

/* MemSet(table, 16 + length % 128, 7) */
FUNCTION(fill)
        move.b  #7,-(%sp)
        moveq   #127,%d1
        and.w   length,%d1
        add.w   #16,%d1
        move.l  %d1,-(%sp)
        pea     table
        trap    #15
        .word   0xA027
        lea     10(%sp),%sp
        rts
END(fill)

FUNCTION(look_up)
        moveq   #0,%d0
        move.b  index,%d0
        lea     table,%a0
        move.b  (%a0,%d0.w),%d0
        rts
END(look_up)
