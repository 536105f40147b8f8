/* See columns.h. A column's sum stays in registers, so a product of two digits touches memory only
 * to read them. It takes 80 clocks on average, 54 of them in the multiplier itself.
 *
 *   D2.w:D1  the column's sum      A0  ascends one operand     A3  the entry into a run
 *   D5.w     counts columns        A1  descends the other      A2  the next digit to write
 *   D7       zero
 */
#include <asm.h>

#define MAX_DIGITS 128
#define STEP 8 /* bytes of code for each product */

/* Adds as many products as A3 lies steps before `end`. */
.macro  run     steps, end
        jmp     (%a3)
        .rept   \steps
        move.w  (%a0)+,%d0              /*  8 */
        mulu.w  -(%a1),%d0              /* 44, and 2 for each bit that is set */
        add.l   %d0,%d1                 /*  8 */
        addx.w  %d7,%d2                 /*  4 */
        .endr
\end:
.endm

/* Points A3 at the step that lies `count` before `end`. */
.macro  enter   end, count
        lea     \end(%pc),%a3
        move.w  \count,%d0
        lsl.w   #3,%d0
        sub.w   %d0,%a3
.endm

/* Drops the sum's lowest digit: the rest is the next column's carry. */
.macro  carry
        move.w  %d2,%d1
        swap    %d1
        moveq   #0,%d2
.endm

/* Each column ends where the next can start in the other direction, so the operands change places. */
FUNCTION(columns_multiply)
        movem.l %d2/%d5/%d7/%a2-%a3,-(%sp)
        move.l  24(%sp),%a2
        movem.l 28(%sp),%a0-%a1
        moveq   #0,%d1
        moveq   #0,%d2
        moveq   #0,%d7

        move.w  36(%sp),%d5             /* columns of 1 to n - 1 products */
        subq.w  #2,%d5
        lea     .Lmultiply_rising-STEP(%pc),%a3
        addq.l  #2,%a1
1:      run     MAX_DIGITS-1, .Lmultiply_rising
        move.w  %d1,(%a2)+
        carry
        exg     %a0,%a1
        addq.l  #2,%a1
        subq.l  #STEP,%a3
        dbf     %d5,1b

        move.w  36(%sp),%d5             /* of n down to 1 */
        enter   .Lmultiply_falling, %d5
        subq.w  #1,%d5
2:      run     MAX_DIGITS, .Lmultiply_falling
        move.w  %d1,(%a2)+
        carry
        exg     %a0,%a1
        addq.l  #2,%a0
        addq.l  #STEP,%a3
        dbf     %d5,2b

        move.w  %d1,(%a2)
        movem.l (%sp)+,%d2/%d5/%d7/%a2-%a3
        rts
END(columns_multiply)

/* A column of a square: half its products, from A4 up and A5 down, count twice. Then comes the
 * carry in D3. If the pointers have not met, the digit between them is squared. */
.macro  half_column end
        move.l  %a4,%a0
        move.l  %a5,%a1
        moveq   #0,%d1
        run     MAX_DIGITS/2, \end
        add.l   %d1,%d1
        addx.w  %d2,%d2
        add.l   %d3,%d1
        addx.w  %d7,%d2
        cmp.l   %a0,%a1
.endm

.macro  diagonal
        move.w  (%a0),%d0
        mulu.w  %d0,%d0
        add.l   %d0,%d1
        addx.w  %d7,%d2
.endm

.macro  end_square_column
        move.w  %d1,(%a2)+
        carry
        move.l  %d1,%d3
.endm

FUNCTION(columns_square)
        movem.l %d2-%d3/%d5/%d7/%a2-%a5,-(%sp)
        movem.l 36(%sp),%a2/%a4
        moveq   #0,%d2
        moveq   #0,%d3
        moveq   #0,%d7

        move.w  44(%sp),%d5             /* the run grows after each column with a diagonal */
        subq.w  #2,%d5
        lea     .Lsquare_rising(%pc),%a3
        lea     2(%a4),%a5
1:      half_column .Lsquare_rising
        beq.s   2f
        diagonal
        subq.l  #STEP,%a3
2:      end_square_column
        addq.l  #2,%a5
        dbf     %d5,1b

        move.w  44(%sp),%d5             /* and shrinks after each without */
        lea     .Lsquare_falling-.Lsquare_rising(%a3),%a3
        subq.w  #1,%d5
3:      half_column .Lsquare_falling
        beq.s   4f
        diagonal
        bra.s   5f
4:      addq.l  #STEP,%a3
5:      end_square_column
        addq.l  #2,%a4
        dbf     %d5,3b

        move.w  %d1,(%a2)
        movem.l (%sp)+,%d2-%d3/%d5/%d7/%a2-%a5
        rts
END(columns_square)

/* Adds q times the modulus to the product, where each digit of q is chosen to clear a column, and
 * then takes that column's place. A4 is the first digit of q in a column, A5 is past the last of
 * the modulus, and A6 reads the product. */
FUNCTION(columns_reduce)
        movem.l %d2-%d7/%a2-%a6,-(%sp)
        movem.l 48(%sp),%a2/%a4-%a5
        move.l  %a4,%a6
        move.w  (%a5)+,%d3              /* the modulus's lowest digit */
        move.w  62(%sp),%d4             /* the factor */
        moveq   #0,%d1
        moveq   #0,%d2
        moveq   #0,%d6
        moveq   #0,%d7

        move.w  60(%sp),%d5             /* the low half, which comes to zero */
        subq.w  #1,%d5
        lea     .Lreduce_rising(%pc),%a3
1:      move.w  (%a6)+,%d6
        add.l   %d6,%d1
        move.l  %a4,%a0
        move.l  %a5,%a1
        run     MAX_DIGITS-1, .Lreduce_rising
        move.w  %d1,%d0
        mulu.w  %d4,%d0
        move.w  %d0,(%a0)
        mulu.w  %d3,%d0
        add.l   %d0,%d1
        addx.w  %d7,%d2
        carry
        addq.l  #2,%a5
        subq.l  #STEP,%a3
        dbf     %d5,1b

        move.w  60(%sp),%d5             /* the high half, which is the result */
        subq.w  #1,%d5
        enter   .Lreduce_falling, %d5
        subq.l  #2,%a5
2:      move.w  (%a6)+,%d6
        add.l   %d6,%d1
        addq.l  #2,%a4
        move.l  %a4,%a0
        move.l  %a5,%a1
        run     MAX_DIGITS-1, .Lreduce_falling
        move.w  %d1,(%a2)+
        carry
        addq.l  #STEP,%a3
        dbf     %d5,2b

        move.w  %d1,%d0
        movem.l (%sp)+,%d2-%d7/%a2-%a6
        rts
END(columns_reduce)
