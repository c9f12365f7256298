/* What a target was last sent at each address, as hashes. Main thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LAST_SENT_SLOTS = 4096 };

/* Zeroed, nothing has been sent. */
struct last_sent {
    struct {
        uint64_t address, message;
    } slots[LAST_SENT_SLOTS];
};

/* Notes an encoded message, and says whether it differs from the last at its address. One that
 * finds no room counts as changed. */
bool last_sent_note(struct last_sent *last_sent, const uint8_t *bytes, size_t size);
