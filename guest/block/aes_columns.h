/* AES on whole columns: MixColumn without tables, and the key schedule. */
#ifndef AES_COLUMNS_H
#define AES_COLUMNS_H

#include "block/aes_tables.h"
#include <guest.h>

enum { MAX_ROUNDS = 14, MAX_KEY_WORDS = 4 * (MAX_ROUNDS + 1) };

#define BYTE(column, row) ((uint8_t)((column) >> (24 - 8 * (row))))

/* Takes row n from column `cn`, through an S-box. */
#define SUBSTITUTED(sbox, c0, c1, c2, c3) \
    BYTES_TO_WORD(sbox[BYTE(c0, 0)], sbox[BYTE(c1, 1)], sbox[BYTE(c2, 2)], sbox[BYTE(c3, 3)])

/* Doubles four field elements at once. */
INLINE uint32_t double_bytes(uint32_t column)
{
    uint32_t carries = column & 0x80808080;
    return (column ^ carries) << 1 ^ ((carries - (carries >> 7)) & 0x1B1B1B1B);
}

INLINE uint32_t mix_column(uint32_t column)
{
    uint32_t doubled = double_bytes(column);
    return doubled ^ rotl32(doubled ^ column, 8) ^ rotl32(column, 16) ^ rotl32(column, 24);
}

/* The inverse polynomial is the forward one times 4x^2 + 5. */
INLINE uint32_t unmix_column(uint32_t column)
{
    uint32_t quadrupled = double_bytes(double_bytes(column));
    return mix_column(column ^ quadrupled ^ rotl32(quadrupled, 16));
}

/* Returns the number of rounds. */
static unsigned expand_key(uint32_t *words, const Bytes *key, const uint8_t *sbox)
{
    unsigned key_words = key->length / 4, rounds = key_words + 6, constant = 1;

    for (unsigned i = 0; i < key_words; i++)
        words[i] = load32_be(key->data + 4 * i);
    uint32_t word = words[key_words - 1];
    for (unsigned i = key_words, phase = 0; i < 4 * (rounds + 1); i++) {
        if (phase == 0) {
            word = rotl32(SUBSTITUTED(sbox, word, word, word, word), 8) ^ (uint32_t)constant << 24;
            constant = TIMES_2(constant);
        } else if (phase == 4 && key_words == 8) {
            word = SUBSTITUTED(sbox, word, word, word, word);
        }
        words[i] = word ^= words[i - key_words];
        if (++phase == key_words)
            phase = 0;
    }
    return rounds;
}

/* Decryption takes the round keys from last to first. */
INLINE void reverse_round_keys(uint32_t *words, unsigned rounds)
{
    for (uint32_t *low = words, *high = words + 4 * rounds; low < high; low += 4, high -= 4) {
        for (unsigned i = 0; i < 4; i++) {
            uint32_t held = low[i];
            low[i] = high[i];
            high[i] = held;
        }
    }
}

#endif
