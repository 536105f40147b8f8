/* Potlapally et al.'s software cache (section IV-F): fully associative, and found through a hash
 * table. The paper names no replacement policy; here the oldest entry goes. */
#ifndef CACHE_H
#define CACHE_H

#include "arithmetic/digits.h"

enum { CACHE_BUCKETS = 256 };

typedef struct CacheEntry {
    struct CacheEntry *next; /* in its bucket */
    const void *owner;       /* null while the entry is unused */
    unsigned bucket;
    Digit digits[];          /* the key, then the value */
} CacheEntry;

typedef struct {
    CacheEntry *first, *end, *oldest;
    int key_length, value_length;
    unsigned capacity;
    uint32_t lookups, hits;
    CacheEntry *bucket[CACHE_BUCKETS];
} Cache;

/* Takes as many of the `wanted` entries as one chunk of the dynamic heap can hold. */
bool cache_open(Cache *cache, int key_length, int value_length, unsigned wanted);
void cache_close(Cache *cache);

/* Forgets every entry, and the counts. */
void cache_empty(Cache *cache);

/* Copies out the value that `owner` has stored for a key, and returns null. If there is none,
 * claims an entry for the key, and returns where the caller must put the value. */
Digit *cache_look_up(Cache *cache, const void *owner, const Digit *key, Digit *value);

#endif
