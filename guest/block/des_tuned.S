/* DES's rounds, at 166 clocks each. des_tuned.c has the tables and the key schedule.
 *
 * The halves are kept rotated left by three bits. Masked with FCFC, each word of a half is then the
 * offset of a long in a table of two S-boxes at once, so a round makes four look-ups and one shift.
 * Offsets are signed, so the round keys flip their top bits, and the pointers are to the middle.
 *
 *     d0, d1   the halves       d4-d6   IP's masks      a0-a3   S6 S8, S2 S4, S5 S7, S1 S3
 *     d2, d7   scratch          a4      the next key    a5      the message
 *     d3       FCFCFCFC         a6      the keys' end */
#include <asm.h>

        .macro  round left, right
        move.l  (%a4)+,%d7
        eor.l   \right,%d7
        and.l   %d3,%d7
        move.l  (%a0,%d7.w),%d2
        swap    %d7
        or.l    (%a1,%d7.w),%d2         /* the outputs are disjoint, and EOR cannot read memory */
        move.l  (%a4)+,%d7
        eor.l   \right,%d7
        ror.l   #4,%d7
        and.l   %d3,%d7
        or.l    (%a2,%d7.w),%d2
        swap    %d7
        or.l    (%a3,%d7.w),%d2
        eor.l   %d2,\left
        .endm

/* Exchanges the halves' bits under \mask. */
        .macro  exchange_bits mask
        move.l  %d0,%d2
        eor.l   %d1,%d2
        and.l   \mask,%d2
        eor.l   %d2,%d0
        eor.l   %d2,%d1
        .endm

/* Exchanges their low bytes or words. */
        .macro  exchange_low size
        move.\size %d0,%d2
        move.\size %d1,%d0
        move.\size %d2,%d1
        .endm

/* Exchanges bytes 1 and 3, and leaves both halves swapped. */
        .macro  exchange_bytes
        exchange_low b
        swap    %d0
        swap    %d1
        exchange_low b
        .endm

/* The five exchanges of des_words.h. Rather than shift there and back for each, it turns one half
 * into line with the other. On the right: how far left d0 and d1 stand turned. */
        .macro  initial_permutation
        ror.l   #4,%d0                  /* -4   0 */
        exchange_bits %d4
        rol.l   #4,%d0
        swap    %d0                     /* 16   0 */
        exchange_low w
        swap    %d0
        ror.l   #2,%d1                  /*  0  -2 */
        exchange_bits %d5
        ror.l   #6,%d1                  /*  0  -8 */
        exchange_bytes                  /* 16   8 */
        swap    %d0
        rol.l   #2,%d0
        ror.l   #5,%d1                  /*  2   3 */
        exchange_bits %d6
        rol.l   #1,%d0                  /*  3   3 */
        .endm

        .macro  final_permutation
        ror.l   #1,%d0
        exchange_bits %d6
        rol.l   #5,%d1
        ror.l   #2,%d0
        swap    %d0
        exchange_bytes
        rol.l   #6,%d1
        exchange_bits %d5
        rol.l   #2,%d1
        swap    %d0
        exchange_low w
        swap    %d0
        ror.l   #4,%d0
        exchange_bits %d4
        rol.l   #4,%d0
        .endm

/* The arguments, above eleven saved registers and the return address. */
#define SCHEDULE 48(%sp)
#define FIRST 52(%sp)
#define LIMIT 56(%sp)
#define CHAIN 60(%sp)

/* Triple DES goes round three times: the permutations between its passes cancel. */
        .macro  crypt_and_loop loop
        initial_permutation
        move.l  SCHEDULE,%a4
1:      .rept   8
        round   %d0, %d1
        round   %d1, %d0
        .endr
        exg     %d0,%d1
        cmp.l   %a6,%a4
        bne.w   1b
        final_permutation
        move.l  %d0,(%a5)+
        move.l  %d1,(%a5)+
        cmp.l   LIMIT,%a5
        bne.w   \loop
        .endm

/* void des_run_blocks(const Schedule *, void *first, const void *limit, void *chain) */
FUNCTION(des_run_blocks)
        movem.l %d2-%d7/%a2-%a6,-(%sp)
        move.l  SCHEDULE,%a4
        movem.l (%a4)+,%a0-%a3/%a6
        move.l  %a4,SCHEDULE            /* from here on, the first round key */
        move.l  FIRST,%a5
        move.l  #0xFCFCFCFC,%d3
        move.l  #0x0F0F0F0F,%d4
        move.l  #0x33333333,%d5
        move.l  #0xAAAAAAAA,%d6
        move.l  CHAIN,%d0
        beq.w   .Lecb

        move.l  %d0,%a4
        movem.l (%a4),%d0-%d1
.Lcbc:  movem.l (%a5),%d2/%d7
        eor.l   %d2,%d0
        eor.l   %d7,%d1
        crypt_and_loop .Lcbc
        move.l  CHAIN,%a4
        movem.l %d0-%d1,(%a4)
        bra.w   .Ldone

.Lecb:  movem.l (%a5),%d0-%d1
        crypt_and_loop .Lecb

.Ldone: movem.l (%sp)+,%d2-%d7/%a2-%a6
        rts
END(des_run_blocks)
