/* The SDK's guest.h, with its needs in an ordinary constant. */
#ifndef GUEST_H
#include "bits.h"
#include "../../include/guest.h"

extern const uint32_t guest_needs[2];

#undef GUEST_NEEDS
#define GUEST_NEEDS(context_bytes, stack_bytes) const uint32_t guest_needs[2] = {context_bytes, stack_bytes}
#endif
