/* AES's rounds, at 636 clocks each. aes_tuned.c has the tables and the key schedule.
 *
 * A 68000 shifts slowly and cannot scale an index, so the work is in turning bytes into offsets.
 * The high byte of a word becomes one by clearing the low byte, given a table whose entries are 256
 * bytes apart. The low byte is extended and doubled twice. Both offsets are signed, so the round
 * keys flip the top bit of every byte, and each table's pointer is to its entry 128.
 *
 *     d0-d3   the columns          a0   the wide table: rows 0 and 2, and the S-box times 256
 *     d4-d7   scratch              a1   row 1's table       a4   the next round key
 *                                  a2   row 3's table       a5   the message
 *                                  a3   the S-box           a6   the first round to run */
#include <asm.h>

#define WIDE_ROW_0 0
#define WIDE_ROW_2 4
#define WIDE_SBOX 8

/* Adds the entries for the two bytes of \column's low word to \high_sum and \low_sum: 72 clocks. */
        .macro  add_word column, wide, high_sum, narrow, low_sum
        move.w  \column,%d7
        clr.b   %d7
        move.l  \wide(%a0,%d7.w),%d7
        eor.l   %d7,\high_sum
        ext.w   \column
        add.w   \column,\column
        add.w   \column,\column
        move.l  (\narrow,\column\().w),%d7
        eor.l   %d7,\low_sum
        .endm

/* Row n of \column goes to \sum<n>. */
        .macro  add_column column, sum0, sum1, sum2, sum3
        add_word \column, WIDE_ROW_2, \sum2, %a2, \sum3
        swap    \column
        add_word \column, WIDE_ROW_0, \sum0, %a1, \sum1
        .endm

/* The new columns grow in d4, d5, d6 and d3. Column 3 starts all four, and so frees its register. */
        .macro  round
        move.w  %d3,%d5
        clr.b   %d5
        move.l  WIDE_ROW_2(%a0,%d5.w),%d5
        ext.w   %d3
        add.w   %d3,%d3
        add.w   %d3,%d3
        move.l  (%a2,%d3.w),%d4
        swap    %d3
        move.b  %d3,%d6
        ext.w   %d6
        add.w   %d6,%d6
        add.w   %d6,%d6
        move.l  (%a1,%d6.w),%d6
        clr.b   %d3
        move.l  WIDE_ROW_0(%a0,%d3.w),%d3

        add_column %d0, %d4, %d3, %d6, %d5
        add_column %d1, %d5, %d4, %d3, %d6
        add_column %d2, %d6, %d5, %d4, %d3

        movem.l (%a4)+,%d0-%d2/%d7
        eor.l   %d4,%d0
        eor.l   %d5,%d1
        eor.l   %d6,%d2
        eor.l   %d7,%d3
        .endm

        .macro  high_sbox column, to
        move.w  \column,\to
        clr.b   \to
        move.w  WIDE_SBOX(%a0,\to\().w),\to
        .endm

        .macro  low_sbox column, to
        ext.w   \column
        move.b  (%a3,\column\().w),\to
        .endm

/* Half of the last round: the low words of d4-d7 take their high bytes from the low words of
 * \c0-\c3, and their low bytes from one column further on. */
        .macro  last_words c0, c1, c2, c3
        high_sbox \c0, %d4
        high_sbox \c1, %d5
        high_sbox \c2, %d6
        high_sbox \c3, %d7
        low_sbox \c1, %d4
        low_sbox \c2, %d5
        low_sbox \c3, %d6
        low_sbox \c0, %d7
        .endm

        .macro  swap_each registers:vararg
        .irp    register, \registers
        swap    \register
        .endr
        .endm

        .macro  add_scratch
        eor.l   %d4,%d0
        eor.l   %d5,%d1
        eor.l   %d6,%d2
        eor.l   %d7,%d3
        .endm

/* Entered through a6, with the first round key added. */
FUNCTION(aes_14_rounds)
        round
        round
.L12_rounds:
        round
        round
.L10_rounds:
        .rept   9
        round
        .endr
        last_words %d2, %d3, %d0, %d1
        swap_each %d0, %d1, %d2, %d3, %d4, %d5, %d6, %d7
        last_words %d0, %d1, %d2, %d3
        swap_each %d4, %d5, %d6, %d7
        movem.l (%a4)+,%d0-%d3
        add_scratch
        rts
END(aes_14_rounds)

/* The arguments, above eleven saved registers and the return address. */
#define SCHEDULE 48(%sp)
#define FIRST 52(%sp)
#define LIMIT 56(%sp)
#define CHAIN 60(%sp)

/* Where the schedule's fields lie after its four pointers. */
#define ROUNDS 16
#define DECRYPT 18
#define KEYS 20

        .macro  run_rounds
        move.l  SCHEDULE,%a4
        movem.l (%a4)+,%d4-%d7
        add_scratch
        jsr     (%a6)
        .endm

        .macro  store_and_loop loop
        .irp    column, %d0, %d1, %d2, %d3
        move.l  \column,(%a5)+
        .endr
        cmp.l   LIMIT,%a5
        bne.s   \loop
        .endm

/* void aes_run_blocks(const Schedule *, void *first, const void *limit, void *chain) */
FUNCTION(aes_run_blocks)
        movem.l %d2-%d7/%a2-%a6,-(%sp)
        move.l  SCHEDULE,%a4
        movem.l (%a4),%a0-%a3
        add.l   #KEYS,SCHEDULE                  /* from here on, the first round key */
        move.l  FIRST,%a5
        lea     .L10_rounds(%pc),%a6
        cmp.w   #12,ROUNDS(%a4)
        bcs.s   1f
        lea     .L12_rounds(%pc),%a6
        beq.s   1f
        lea     aes_14_rounds(%pc),%a6
1:      tst.w   DECRYPT(%a4)
        bne.w   .Ldecrypt
        move.l  CHAIN,%d0
        beq.s   .Lecb

        move.l  %d0,%a4
        movem.l (%a4),%d0-%d3
.Lcbc:  movem.l (%a5),%d4-%d7
        add_scratch
        run_rounds
        store_and_loop .Lcbc
        move.l  CHAIN,%a4
        movem.l %d0-%d3,(%a4)
        bra.s   .Ldone

.Lecb:  movem.l (%a5),%d0-%d3
        run_rounds
        store_and_loop .Lecb
        bra.s   .Ldone

/* With columns 1 and 3 exchanged, here and in the keys, the same rounds shift rows the other way. */
.Ldecrypt:
        movem.l (%a5),%d0-%d3
        exg     %d1,%d3
        run_rounds
        exg     %d1,%d3
        store_and_loop .Ldecrypt

.Ldone: movem.l (%sp)+,%d2-%d7/%a2-%a6
        rts
END(aes_run_blocks)
