/* The key schedule and the rotations that RC5 and RC6 share, for 32-bit words.
 *
 * CodeWarrior compiled each rotation as two shifts and an OR. ROTATE_INSTRUCTION is Olson and Yu's
 * improvement by hand (section 6). */
#ifndef RC_SCHEDULE_H
#define RC_SCHEDULE_H

#include <guest.h>

#ifdef ROTATE_INSTRUCTION
#define rotate_left rotl32_instruction
#define rotate_right rotr32_instruction
#else
#define rotate_left rotl32
#define rotate_right rotr32
#endif

enum { MAX_KEY_BYTES = 255 };

/* The odd numbers nearest to 2^32 (e - 2) and to 2^32 (golden ratio - 1). */
#define P32 0xB7E15163
#define Q32 0x9E3779B9

static void expand_key(uint32_t *table, unsigned table_words, const Bytes *key)
{
    uint32_t words[(MAX_KEY_BYTES + 3) / 4];
    unsigned key_bytes = key->length, key_words = (key_bytes + 3) / 4;

    for (unsigned i = 0; i < key_words; i++)
        words[i] = 0;
    for (unsigned i = key_bytes; i-- > 0;)
        words[i / 4] = words[i / 4] << 8 | key->data[i];

    table[0] = P32;
    for (unsigned i = 1; i < table_words; i++)
        table[i] = table[i - 1] + Q32;

    uint32_t a = 0, b = 0;
    unsigned i = 0, j = 0;
    for (unsigned left = 3 * (table_words > key_words ? table_words : key_words); left > 0; left--) {
        a = table[i] = rotate_left(table[i] + a + b, 3);
        b = words[j] = rotate_left(words[j] + a + b, a + b);
        i = (i + 1) % table_words;
        j = (j + 1) % key_words;
    }
}

#endif
