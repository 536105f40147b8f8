/* DES as Wong et al. built it. Its 2 KB of tables are on the stack (section 5.2), and the authors'
 * own library shows the rest: it copies them there for every block, and its set-up is long and
 * depends on the key, as one that tests the key's bits singly does. */
#ifndef DES_STACK_H
#define DES_STACK_H

#include "block/des_bitwise.h"
#include "block/des_words.h"
#include "block/local_table.h"

#define DES_STACK_BYTES 2304

static void des_expand_key(DesKeys *keys, const uint8_t *key, bool decrypt)
{
    DesRoundKey groups[DES_ROUNDS];

    des_round_keys(groups, key, decrypt);
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        DesKeyWords words = {0, 0};
        for (unsigned box = 0; box < 8; box += 2) {
            words.odd = words.odd << 8 | groups[round][box];
            words.even = words.even << 8 | groups[round][box + 1];
        }
        keys->round[round] = words;
    }
}

static void des_crypt(const DesKeys *keys, uint8_t *block)
{
    DesBoxes boxes;

    initialise_local(boxes, des_boxes, sizeof boxes);
    des_run(boxes, keys, block);
}

#endif
