/* SUPERCOP's way to say that bytes have become public, which `bench-runner leakage` follows. */
#ifndef crypto_declassify
#ifdef __m68k__
#include <secret.h>
#define crypto_declassify(bytes, count) DECLASSIFY(bytes, count)
#else
#define crypto_declassify(bytes, count) ((void)0)
#endif
#endif
