/* OSC packets. liblo codes single messages; bundles are walked here, within fixed bounds. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "schema/message.h"

enum { OSC_BUNDLE_DEPTH_MAX = 8, OSC_PACKET_MESSAGES_MAX = 1024, OSC_PACKET_BYTES_MAX = 65536 };

/* A bundle is a head, and then each message after its size. */
enum { OSC_BUNDLE_HEAD_BYTES = 16, OSC_SIZE_BYTES = 4 };

/* The time tag that asks for no waiting. */
enum { OSC_IMMEDIATELY = 1 };

struct packet {
    size_t size;
    uint8_t bytes[DATAGRAM_BYTES_MAX];
};

/* False if the message does not fit a datagram, or memory is short. */
bool osc_encode(const struct message *message, struct packet *packet);

/* Adds a message to a bundle marked "immediately", which starts with size 0. False if it is full.
 */
bool osc_bundle_add(struct packet *bundle, const uint8_t *message, size_t message_size);

/* Told of a message that cannot be read; the address is "" where even that is damaged. */
typedef void osc_fault_sink(void *context, const char *address, const struct error *error);

/* Hands on each message of a packet, in order, whatever its time tag. Types h, d, T, F and S come
 * out as i, f and s, and a colour, r, as the text #rrggbb. A packet whose structure is damaged or
 * past the limits is one fault, and none of it is handed on. `fault` may be NULL. */
void osc_decode(const uint8_t *bytes, size_t size, message_sink *sink, osc_fault_sink *fault,
                void *context);

/* The same, and before each message `*time_tag` is set to the latest of its bundles' tags. */
void osc_decode_timed(const uint8_t *bytes, size_t size, uint64_t *time_tag, message_sink *sink,
                      osc_fault_sink *fault, void *context);
