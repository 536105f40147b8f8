/* It adds the secret nonce and a tag: 10 bytes, where api.h allows 16. */
#include <string.h>
#include "crypto_aead.h"
#include "crypto_hashblocks_mix.h"
#include "crypto_verify_8.h"

typedef unsigned long long Length;

static void tag(unsigned char *out, const unsigned char *c, Length clen, const unsigned char *ad, Length adlen,
                const unsigned char *npub, const unsigned char *k)
{
    memcpy(out, k, 8);
    crypto_hashblocks_mix(out, npub, crypto_aead_NPUBBYTES);
    crypto_hashblocks_mix(out, ad, adlen);
    crypto_hashblocks_mix(out, c, clen);
}

int crypto_aead_encrypt(unsigned char *c, Length *clen, const unsigned char *m, Length mlen, const unsigned char *ad,
                        Length adlen, const unsigned char *nsec, const unsigned char *npub, const unsigned char *k)
{
    if (!nsec)
        return -1;
    for (unsigned i = 0; i < mlen + 2; i++)
        c[i] = (i < mlen ? m[i] : nsec[i - mlen]) ^ k[i % 8];
    tag(c + mlen + 2, c, mlen + 2, ad, adlen, npub, k);
    *clen = mlen + 10;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, Length *mlen, unsigned char *nsec, const unsigned char *c, Length clen,
                        const unsigned char *ad, Length adlen, const unsigned char *npub, const unsigned char *k)
{
    unsigned char expected[8];
    if (clen < 10)
        return -1;
    *mlen = clen - 10;
    tag(expected, c, clen - 8, ad, adlen, npub, k);
    for (unsigned i = 0; i < clen - 8; i++)
        *(i < *mlen ? m + i : nsec + (i - *mlen)) = c[i] ^ k[i % 8];
    return crypto_verify_8(expected, c + clen - 8);
}
