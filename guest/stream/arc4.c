/* ARC4, the alleged RC4 (Wong et al., section 4.2). */
#include <guest.h>

/* The state is kept in ints: the authors' own library has a context of 516 bytes. */
struct Context {
    unsigned x, y;
    unsigned state[256];
};

GUEST_NEEDS(sizeof(Context), 96);

Status guest_setup(Context *arc4, const Parameters *parameters)
{
    const uint8_t *key = parameters->key.data;
    unsigned key_length = parameters->key.length, key_index = 0, j = 0;

    arc4->x = arc4->y = 0;
    for (unsigned i = 0; i < 256; i++)
        arc4->state[i] = i;
    for (unsigned i = 0; i < 256; i++) {
        unsigned held = arc4->state[i];
        j = (j + key[key_index] + held) & 0xFF;
        arc4->state[i] = arc4->state[j];
        arc4->state[j] = held;
        if (++key_index >= key_length)
            key_index = 0;
    }
    return STATUS_OK;
}

Status guest_process(Context *arc4, uint8_t *data, uint32_t length)
{
    unsigned x = arc4->x, y = arc4->y;

    /* The authors' library has a source and a destination, which here are the same. */
    uint8_t *out = data;
    for (const uint8_t *in = data, *end = in + length; in != end; in++, out++) {
        x = (x + 1) & 0xFF;
        unsigned at_x = arc4->state[x];
        y = (y + at_x) & 0xFF;
        unsigned at_y = arc4->state[y];
        arc4->state[x] = at_y;
        arc4->state[y] = at_x;
        *out = *in ^ arc4->state[(at_x + at_y) & 0xFF];
    }
    arc4->x = x;
    arc4->y = y;
    return STATUS_OK;
}
