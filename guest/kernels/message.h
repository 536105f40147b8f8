/* Makes a kernel of the cipher or hash included before it: one key set-up, then MESSAGE_BYTES of
 * zeros. The result depends on all of the output and of the context. */
#include "kernels/pages.h"

static Context context;
static EVEN uint8_t message[MESSAGE_BYTES];

static uint32_t checksum(const void *bytes, uint32_t length, uint32_t sum)
{
    for (const uint32_t *word = bytes; length >= 4; length -= 4)
        sum += sum + (sum >> 31) + *word++;
    return sum;
}

uint32_t main(void)
{
    static const EVEN uint8_t key[16] = "a key for timing";
    static const Parameters parameters = {.key = {key, sizeof key}, .iv = {key, sizeof key}};

    for (uint32_t *word = (uint32_t *)message; word != (uint32_t *)(message + sizeof message);)
        *word++ = 0;
#ifdef PREPARE
    PREPARE(&context, &parameters);
#endif
    guest_setup(&context, &parameters);
    guest_process(&context, message, sizeof message);
    return checksum(message, sizeof message, checksum(&context, sizeof context, 0));
}
