/* See triangular.h. With the triangular numbers T(n) = n (n + 1) / 2,
 *
 *     x y = T(x + y) - T(x) - T(y)
 *
 * An address register points at T(x), and y is the index, so one ADD of 20 clocks forms x + y, looks
 * it up and sums it. The T(x) and T(y) of a whole column come off together: see `prepare`.
 *
 * No instruction here takes a time that depends on a secret. MULU's source is always a constant. */
#include <asm.h>

#define SAVED %d2-%d7/%a2-%a4/%a6
#define ARGUMENTS 44 /* above the saved registers and the return address */

#define LIMBS 20
#define RADIX 0x2000
#define WRAP 608 /* 2^260 = 32 * 19 */

/* One table for every x + y would be 27 bytes longer than a Palm OS resource may be. So there is one
 * for each half of the range of x, and each has room for any y. */
#define SPLIT (RADIX / 2)

.macro  table   id, first
        .section .resource.\id, "aR"
        .even
        .globl  triangular_table_\id
triangular_table_\id:
        .set    .Ln, \first
        .rept   SPLIT + RADIX
        .long   .Ln * (.Ln + 1) / 2
        .set    .Ln, .Ln + 1
        .endr
.endm

        table   1, 0
        table   2, SPLIT

/* Moves the lowest limb of a sum to the low word of `limb`, and leaves the carry in its place. With
 * those bits clear, a rotation does for the shift, in half the time. D4 is RADIX - 1. */
.macro  split   sum, limb
        move.w  \sum,\limb
        and.w   %d4,\limb
        eor.w   \limb,\sum
        swap    \sum
        rol.l   #3,\sum
.endm

/* ---- Products. ---- */

#define MIDDLES 0                       /* T(SPLIT) in the upper table, and in the lower */
#define POINTERS 8                      /* to T(x), for each limb of x */
#define PREFIXES (POINTERS + 4 * LIMBS)
#define DIAGONAL (PREFIXES + 4 * LIMBS)
#define COLUMNS (DIAGONAL + 4 * LIMBS)
#define FRAME (COLUMNS + 8 * LIMBS)

#define FIELD (FRAME + ARGUMENTS)
#define RESULT (FIELD + 4)
#define FACTORS (FIELD + 8)

/* Makes the frame. PREFIXES gets the running sum of T(x) + T(y), or for a square of T(x) alone.
 * Column k must lose prefix k, and column 20 + k the total less prefix k. A square also needs each
 * T(2 x), in DIAGONAL. */
.macro  prepare square
        movem.l SAVED,-(%sp)
        lea     -FRAME(%sp),%sp
        move.l  FIELD(%sp),%a0
        move.l  (%a0)+,%d3              /* the lower table */
        move.l  (%a0),MIDDLES(%sp)
        move.w  #4*SPLIT,%a0
        add.l   %d3,%a0
        move.l  %a0,MIDDLES+4(%sp)
        move.l  FACTORS(%sp),%a4
        .if     \square
        lea     DIAGONAL(%sp),%a6
        .else
        move.l  FACTORS+4(%sp),%a6
        .endif
        lea     POINTERS(%sp),%a2
        lea     PREFIXES(%sp),%a3
        moveq   #4,%d4
        move.w  #4*SPLIT,%d5
        moveq   #0,%d7

        .rept   LIMBS
        move.w  (%a4)+,%d0
        .if     \square
        move.w  %d0,%d2
        .endif
        sub.w   %d5,%d0
        subx.w  %d1,%d1
        and.w   %d4,%d1
        move.l  MIDDLES(%sp,%d1.w),%a0
        add.w   %d0,%a0
        move.l  %a0,(%a2)+
        add.l   (%a0),%d7
        .if     \square
        move.l  (%a0,%d2.w),(%a6)+
        .else
        move.w  (%a6)+,%a1
        add.l   (%a1,%d3.l),%d7
        .endif
        move.l  %d7,(%a3)+
        .endr
.endm

/* A bar starts a comment in this assembler. A true comparison is -1, so a sum serves for "or". */
#define OR +

/* Sums T(x + y) for limb .Li of x and limb .Lj of y into their column. The column lives in `sum`
 * from its first term in this pass to its last, and then joins what earlier passes left. */
.macro  term    pointer, index, sum
        .if     (.Li == .Lbase + 4) OR (.Lj == 0) OR (.Lsquare * (.Lj - .Li <= 2))
        move.l  (\pointer,\index\().w),\sum
        .else
        add.l   (\pointer,\index\().w),\sum
        .endif
        .if     (.Li == .Lbase) OR (.Lj == LIMBS - 1)
        .if     (.Lbase == 0) OR (.Li + .Lj >= .Lbase + LIMBS - 1)
        move.l  \sum,COLUMNS+4*(.Li+.Lj)(%sp)
        .else
        add.l   \sum,COLUMNS+4*(.Li+.Lj)(%sp)
        .endif
        .endif
.endm

/* One limb of y, by five of x. That touches five columns, but finishes the first before it starts
 * the last, so D0 to D3 hold them in rotation. A square takes only the terms with i < j. */
.macro  row     index
        .set    .Li, .Lbase
        .irp    pointer, %a0, %a1, %a2, %a3, %a4
        .irp    sum, 0, 1, 2, 3
        .if     (.Li + .Lj) % 4 == \sum && !(.Lsquare && .Li >= .Lj)
        term    \pointer, \index, %d\sum
        .endif
        .endr
        .set    .Li, .Li + 1
        .endr
        .set    .Lj, .Lj + 1
.endm

/* Fills COLUMNS in four passes. Each keeps five limbs of x in A0 to A4, while y goes through D4 to
 * D7 from `factor`. */
.macro  passes  square, factor
        .set    .Lsquare, \square
        .irp    base, 0, 5, 10, 15
        .set    .Lbase, \base
        .set    .Lj, \square * ((\base + 1) & ~3)
        movem.l POINTERS+4*\base(%sp),%a0-%a4
        move.l  \factor(%sp),%a6
        .if     .Lj
        lea     2*.Lj(%a6),%a6
        .endif
        .rept   (LIMBS - .Lj) / 4
        movem.w (%a6)+,%d4-%d7
        row     %d4
        row     %d5
        row     %d6
        row     %d7
        .endr
        .endr
.endm

/* Adds what only a square has in column `k` to `sum`: the same terms again, and the diagonal. */
.macro  mirror  k, sum
        add.l   \sum,\sum
        .if     (\k) % 2 == 0
        add.l   DIAGONAL+2*(\k)(%sp),\sum
        .endif
.endm

/* Takes the prefixes off the columns, and folds the upper 20 onto the lower. An upper column is cut
 * into limbs first, with D0 as the carry, so that it has room to be multiplied by WRAP. */
.macro  fold    square
        move.l  RESULT(%sp),%a0
        lea     COLUMNS(%sp),%a1
        lea     COLUMNS+4*LIMBS(%sp),%a2
        lea     PREFIXES(%sp),%a3
        move.l  PREFIXES+4*(LIMBS-1)(%sp),%d7
        moveq   #0,%d0
        move.w  #RADIX-1,%d4
        move.w  #WRAP,%d5
        .if     \square                 /* the outermost columns have no term with i < j */
        move.l  %d0,(%a1)
        move.l  %d0,4*(LIMBS-2)(%a2)
        .endif

        .set    .Lk, 0
        .rept   LIMBS
        move.l  (%a3)+,%d6
        .if     .Lk == LIMBS - 1        /* there is no column 39 */
        move.w  %d0,%d1
        .elseif \square
        move.l  (%a2)+,%d1
        add.l   %d6,%d1
        sub.l   %d7,%d1
        mirror  LIMBS+.Lk, %d1
        add.l   %d1,%d0
        split   %d0, %d1
        .else
        add.l   (%a2)+,%d0
        add.l   %d6,%d0
        sub.l   %d7,%d0
        split   %d0, %d1
        .endif
        mulu.w  %d5,%d1

        .if     \square
        move.l  (%a1)+,%d2
        sub.l   %d6,%d2
        mirror  .Lk, %d2
        add.l   %d2,%d1
        .else
        add.l   (%a1)+,%d1
        sub.l   %d6,%d1
        .endif
        move.l  %d1,(%a0)+
        .set    .Lk, .Lk + 1
        .endr

        lea     FRAME(%sp),%sp
        movem.l (%sp)+,SAVED
        rts
.endm

FUNCTION(triangular_multiply)
        prepare square=0
        passes  square=0, factor=FACTORS+4
        fold    square=0
END(triangular_multiply)

FUNCTION(triangular_square)
        prepare square=1
        passes  square=1, factor=FACTORS
        fold    square=1
END(triangular_square)

/* ---- From columns to limbs. Sums and differences are taken on the way, and share the carries. ---- */

.macro  store_limb
        split   %d0, %d1
        add.w   %d1,%d1
        add.w   %d1,%d1
        move.w  %d1,(%a0)+
.endm

/* A whole routine. `column` adds the next column to D0, from A1 and A2, which steps by `stride` bytes.
 * It may use D1, and has `constant` in D5. `offset` is added to the lowest column.
 *
 * The top two columns go first: what they have above bit 255 joins the lowest, times 19. Then one
 * pass of carries is enough, and it leaves the top limb below 320. */
.macro  carry   column, stride=0, constant=0, offset=0
        movem.l %d2-%d5/%a2,-(%sp)
        move.l  24(%sp),%a0
        move.l  28(%sp),%a1
        lea     4*(LIMBS-2)(%a1),%a1
        .if     \stride
        move.l  32(%sp),%a2
        lea     \stride*(LIMBS-2)(%a2),%a2
        .endif
        .if     \constant
        move.l  #\constant,%d5
        .endif
        move.w  #RADIX-1,%d4
        moveq   #0,%d0
        moveq   #0,%d2
        moveq   #0,%d3

        \column
        split   %d0, %d2
        \column
        move.b  %d0,%d3
        lsr.l   #8,%d0
        move.l  %d0,%d1                 /* 19 is 2 (8 + 1) + 1 */
        lsl.l   #3,%d0
        add.l   %d1,%d0
        add.l   %d0,%d0
        add.l   %d1,%d0
        .if     \offset
        add.l   #\offset,%d0
        .endif

        lea     -4*LIMBS(%a1),%a1
        .if     \stride
        lea     -\stride*LIMBS(%a2),%a2
        .endif
        .rept   LIMBS - 2
        \column
        store_limb
        .endr
        add.l   %d2,%d0
        store_limb
        add.w   %d3,%d0
        lsl.w   #2,%d0
        move.w  %d0,(%a0)
        movem.l (%sp)+,%d2-%d5/%a2
        rts
.endm

.macro  plain_column
        add.l   (%a1)+,%d0
.endm

.macro  sum_column
        add.l   (%a1)+,%d0
        add.l   (%a2)+,%d0
.endm

/* Each column borrows 2^31 from the next, so that none is negative. The top one's loan is worth
 * LOAN * WRAP, which the lowest repays, and the lowest has no column below to lend LOAN to. */
#define LOAN (0x80000000 / RADIX)

.macro  difference_column
        add.l   (%a1)+,%d0
        sub.l   (%a2)+,%d0
        add.l   %d5,%d0
.endm

/* 121666 is twice a number that fits a word, and the limb is stored times 4. */
.macro  a24_column
        move.w  (%a2)+,%d1
        mulu.w  %d5,%d1
        lsr.l   #1,%d1
        add.l   %d1,%d0
        add.l   (%a1)+,%d0
.endm

FUNCTION(triangular_carry)
        carry   plain_column
END(triangular_carry)

FUNCTION(triangular_add)
        carry   sum_column, stride=4
END(triangular_add)

FUNCTION(triangular_subtract)
        carry   difference_column, stride=4, constant=LOAN*RADIX-LOAN, offset=LOAN-LOAN*WRAP
END(triangular_subtract)

FUNCTION(triangular_add_a24)
        carry   a24_column, stride=2, constant=121666/2
END(triangular_add_a24)
