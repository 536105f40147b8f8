/* ARC4 with its state in bytes: bench-runner build my_arc4.c --like arc4 */
#include <guest.h>

struct Context {
    uint8_t state[256], x, y;
};

GUEST_NEEDS(sizeof(Context), 128);

Status guest_setup(Context *arc4, const Parameters *parameters)
{
    uint8_t j = 0;

    for (int i = 0; i < 256; i++)
        arc4->state[i] = i;
    for (unsigned i = 0, k = 0; i < 256; i++) {
        uint8_t held = arc4->state[i];
        j += held + parameters->key.data[k];
        arc4->state[i] = arc4->state[j];
        arc4->state[j] = held;
        if (++k == parameters->key.length)
            k = 0;
    }
    arc4->x = arc4->y = 0;
    return STATUS_OK;
}

Status guest_process(Context *arc4, uint8_t *data, uint32_t length)
{
    uint8_t *state = arc4->state, x = arc4->x, y = arc4->y;

    for (uint8_t *end = data + length; data != end; data++) {
        uint8_t at_x = state[++x], at_y = state[y += at_x];
        state[x] = at_y;
        state[y] = at_x;
        *data ^= state[(uint8_t)(at_x + at_y)];
    }
    arc4->x = x;
    arc4->y = y;
    return STATUS_OK;
}
