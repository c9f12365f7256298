#include "send/last_sent.h"

#include <string.h>

enum { PROBES_MAX = 32 };

/* FNV-1a */
static uint64_t hash_on(uint64_t hash, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

bool last_sent_note(struct last_sent *last_sent, const uint8_t *bytes, size_t size)
{
    const size_t length = strnlen((const char *)bytes, size);
    const uint64_t address = hash_on(UINT64_C(0xcbf29ce484222325), bytes, length);
    const uint64_t message = hash_on(address, bytes + length, size - length);
    for (uint64_t probe = 0; probe < PROBES_MAX; probe++) {
        const size_t slot = (address + probe) % LAST_SENT_SLOTS;
        if (last_sent->slots[slot].address && last_sent->slots[slot].address != address)
            continue;
        const bool changed = last_sent->slots[slot].message != message;
        last_sent->slots[slot].address = address;
        last_sent->slots[slot].message = message;
        return changed;
    }
    return true;
}
