/* The loops of poly1305_constant_time.c. Only the numbers of blocks and of entries decide a branch. */
#include <asm.h>

#define SAVED %d2-%d7/%a2-%a4/%a6
#define ARGUMENTS 44 /* above the saved registers and the return address */

/* In `State`. */
#define PADDING 20
#define MULTIPLES 24
#define ENTRY 20
#define STRIDE (2 * ENTRY)

/* D0 to D4 are the multiple, most significant first. The step is in A1, A2, D5, D6 and A3. */
FUNCTION(poly1305_tabulate)
        movem.l SAVED,-(%sp)
        movem.l ARGUMENTS(%sp),%a0/%a4
        movem.l (%a4)+,%a1-%a2
        movem.l (%a4),%d5-%d6/%a3
        lea     256*STRIDE(%a0),%a4
        .irp    long, %d0, %d1, %d2, %d3, %d4
        moveq   #0,\long
        .endr
1:      .irp    entry, 0, 1, 2, 3, 4, 5, 6, 7
        movem.l %d0-%d4,\entry*STRIDE(%a0)
        add.l   %a3,%d4
        addx.l  %d6,%d3
        addx.l  %d5,%d2
        move.l  %a2,%d7
        addx.l  %d7,%d1
        move.w  %a1,%d7
        addx.w  %d7,%d0
        .endr
        lea     8*STRIDE(%a0),%a0
        cmp.l   %a4,%a0
        bne.w   1b
        movem.l (%sp)+,SAVED
        rts
END(poly1305_tabulate)

/* A look-up finds a byte's Multiples sooner than shifts and additions would. */
        .section .rodata.offsets, "a"
        .even
.Loffsets:
        .set    .Lbyte, 0
        .rept   256
        .word   .Lbyte * STRIDE
        .set    .Lbyte, .Lbyte + 1
        .endr

/* Leaves in D5 the offset for the next byte at A3. */
.macro  next_offset
        moveq   #0,%d5
        move.b  (%a3)+,%d5
        add.w   %d5,%d5
        move.w  (%a4,%d5.w),%d5
.endm

/* Where in a Multiples to read, for a byte with this place in its long. */
#define AT(place) ((place) % 2 * ENTRY + (place) / 2 * 2)

/* Adds r times the next byte to five longs, least significant first. The last starts each group of
 * four bytes at zero, and stays below 2^29, so nothing is carried out. */
.macro  add_multiple place, w0, w1, w2, w3, w4
        next_offset
        movem.l AT(\place)(%a0,%d5.w),%d5-%d7/%a1-%a2
        add.l   %a2,\w0
        exg     %d5,%a1                 /* ADDX wants data registers */
        addx.l  %d5,\w1
        addx.l  %d7,\w2
        addx.l  %d6,\w3
        move.l  %a1,%d5
        addx.l  %d5,\w4
.endm

/* The other three bytes of a long. That completes the lowest long of the product, which takes the
 * place of the one that was multiplied. */
.macro  finish_long w0, w1, w2, w3, w4
        .irp    place, 2, 1, 0
        add_multiple \place, \w0, \w1, \w2, \w3, \w4
        .endr
        move.l  \w0,-4(%a3)
.endm

.macro  multiply_long w0, w1, w2, w3, w4
        moveq   #0,\w4
        add_multiple 3, \w0, \w1, \w2, \w3, \w4
        finish_long \w0, \w1, \w2, \w3, \w4
.endm

/* The frame. */
#define NUMBER 0                        /* four longs, least significant first */
#define TOP 16                          /* a byte above them */
#define END_OF_DATA 18
#define FRAME 22

/* h = (h + block) r. Between blocks, h is in D0 to D4. */
FUNCTION(compress_blocks)
        movem.l SAVED,-(%sp)
        movem.l ARGUMENTS(%sp),%a0/%a6
        move.l  ARGUMENTS+8(%sp),%d0
        lsl.l   #4,%d0
        add.l   %a6,%d0
        move.l  %d0,-(%sp)
        lea     -END_OF_DATA(%sp),%sp
        movem.l (%a0),%d0-%d4
        lea     MULTIPLES(%a0),%a0
        lea     .Loffsets(%pc),%a4

1:      lea     TOP(%sp),%a3            /* reversing the bytes also copes with an odd address */
        .rept   16
        move.b  (%a6)+,-(%a3)
        .endr
        movem.l (%a3),%d5-%d7/%a1
        add.l   %a1,%d0
        addx.l  %d7,%d1
        addx.l  %d6,%d2
        addx.l  %d5,%d3
        move.w  PADDING+2-MULTIPLES(%a0),%d5
        addx.w  %d5,%d4
        movem.l %d0-%d3,(%a3)
        move.b  %d4,TOP(%sp)

        next_offset                     /* the sum's five longs rotate through D0 to D4 */
        movem.l AT(3)(%a0,%d5.w),%d0-%d4
        finish_long %d4, %d3, %d2, %d1, %d0
        multiply_long %d3, %d2, %d1, %d0, %d4
        multiply_long %d2, %d1, %d0, %d4, %d3
        multiply_long %d1, %d0, %d4, %d3, %d2
        next_offset                     /* the top byte is below 8, so its multiple has four longs */
        movem.l 4(%a0,%d5.w),%d5-%d7/%a1
        add.l   %a1,%d0
        addx.l  %d7,%d4
        addx.l  %d6,%d3
        addx.l  %d5,%d2

        moveq   #3,%d1                  /* D2:D3:D4:D0 is the product from bit 128 up, and below 2^127 */
        and.w   %d0,%d1
        eor.w   %d1,%d0                 /* 4 q, where q is what lies above bit 130 */
        move.w  %d1,%a2
        move.l  %d0,%d1
        move.l  %d4,%d5
        move.l  %d3,%d6
        move.l  %d2,%d7
        .rept   2
        lsr.l   #1,%d7
        roxr.l  #1,%d6
        roxr.l  #1,%d5
        roxr.l  #1,%d1
        .endr
        add.l   %d0,%d1                 /* 5 q, since 2^130 = 5 */
        addx.l  %d4,%d5
        addx.l  %d3,%d6
        addx.l  %d2,%d7
        movem.l NUMBER(%sp),%d0/%d2-%d4
        add.l   %d1,%d0
        move.l  %d2,%d1
        addx.l  %d5,%d1
        move.l  %d3,%d2
        addx.l  %d6,%d2
        move.l  %d4,%d3
        addx.l  %d7,%d3
        move.l  %a2,%d4
        moveq   #0,%d5
        addx.w  %d5,%d4

        cmp.l   END_OF_DATA(%sp),%a6
        bne.w   1b
        movem.l %d0-%d4,-MULTIPLES(%a0)
        lea     FRAME(%sp),%sp
        movem.l (%sp)+,SAVED
        rts
END(compress_blocks)
