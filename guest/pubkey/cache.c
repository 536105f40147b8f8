/* See cache.h. */
#include "cache.h"

#include <palmos.h>

/* Just under the largest chunk, and what to leave for the system. */
#define CHUNK_BYTES 65000UL
#define SPARE_BYTES 2048UL

INLINE unsigned entry_bytes(const Cache *cache)
{
    return sizeof(CacheEntry) + (cache->key_length + cache->value_length) * sizeof(Digit);
}

/* A 16-bit index cannot span the chunk, so entries are only ever stepped through. */
INLINE CacheEntry *following(const Cache *cache, CacheEntry *entry)
{
    return (CacheEntry *)((uint8_t *)entry + entry_bytes(cache));
}

bool cache_open(Cache *cache, int key_length, int value_length, unsigned wanted)
{
    uint32_t free_bytes, largest;

    cache->key_length = key_length;
    cache->value_length = value_length;
    if (MemHeapFreeBytes(0, &free_bytes, &largest) != 0 || largest < SPARE_BYTES + entry_bytes(cache))
        return false;

    uint32_t room = largest - SPARE_BYTES < CHUNK_BYTES ? largest - SPARE_BYTES : CHUNK_BYTES;
    uint32_t fitting = room / entry_bytes(cache);
    cache->capacity = wanted < fitting ? wanted : fitting;

    uint32_t bytes = (uint32_t)cache->capacity * entry_bytes(cache);
    cache->first = MemPtrNew(bytes);
    cache->end = (CacheEntry *)((uintptr_t)cache->first + bytes);
    return cache->first != NULL;
}

void cache_close(Cache *cache)
{
    if (cache->first)
        MemPtrFree(cache->first);
    cache->first = NULL;
}

void cache_empty(Cache *cache)
{
    for (CacheEntry *entry = cache->first; entry != cache->end; entry = following(cache, entry))
        entry->owner = NULL;
    for (int i = 0; i < CACHE_BUCKETS; i++)
        cache->bucket[i] = NULL;
    cache->oldest = cache->first;
    cache->lookups = cache->hits = 0;
}

static unsigned hash(const Digit *key, int n)
{
    Digit sum = 0;

    while (n-- > 0)
        sum += (sum << 5) + *key++;
    return (sum ^ sum >> 8) % CACHE_BUCKETS;
}

static Digit *claim(Cache *cache, const void *owner, const Digit *key, unsigned bucket)
{
    CacheEntry *entry = cache->oldest;

    if (entry->owner) {
        CacheEntry **link = &cache->bucket[entry->bucket];
        while (*link != entry)
            link = &(*link)->next;
        *link = entry->next;
    }
    cache->oldest = following(cache, entry) == cache->end ? cache->first : following(cache, entry);

    entry->owner = owner;
    entry->bucket = bucket;
    entry->next = cache->bucket[bucket];
    cache->bucket[bucket] = entry;
    digits_copy(entry->digits, key, cache->key_length);
    return entry->digits + cache->key_length;
}

Digit *cache_look_up(Cache *cache, const void *owner, const Digit *key, Digit *value)
{
    unsigned bucket = hash(key, cache->key_length);

    cache->lookups++;
    for (const CacheEntry *entry = cache->bucket[bucket]; entry; entry = entry->next) {
        if (entry->owner == owner && digits_compare(entry->digits, key, cache->key_length) == 0) {
            digits_copy(value, entry->digits + cache->key_length, cache->value_length);
            cache->hits++;
            return NULL;
        }
    }
    return claim(cache, owner, key, bucket);
}
