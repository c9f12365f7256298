/* All the voices, and which of them each of the engine's indices names. */
#pragma once

#include "mixer/voice.h"

/* The spare ones let a voice fade out when its index is given to another. Past that, a sound is
 * dropped. */
enum { VOICE_POOL_SIZE = VOICE_SLOTS + 64 };

/* So many generators can sound at once. Past that, too, a sound is dropped. */
enum { GENERATOR_SLOTS = 128 };

struct voice_pool {
    int sounding;
    struct voice *order[VOICE_POOL_SIZE]; /* those that sound, oldest first, then the free ones */
    struct voice *by_index[VOICE_SLOTS];
    /* For each index, one more than the serial of a voice that was cancelled before it started. */
    uint64_t cancelled[VOICE_SLOTS];
    struct voice voices[VOICE_POOL_SIZE];
    int free_generator_count;
    struct generator *free_generators[GENERATOR_SLOTS];
    _Alignas(64) unsigned char generators[GENERATOR_SLOTS][GENERATOR_BYTES_MAX];
};

/* The pool starts out as zeros. */
void voice_pool_init(struct voice_pool *pool);

/* Takes a cue about a voice. */
void voice_pool_handle_cue(struct voice_pool *pool, const struct mix_context *context,
                           const struct cue *cue);

/* After the law of distance has changed. */
void voice_pool_aim(struct voice_pool *pool, const struct mix_context *context);

/* Adds each voice to the buses of its set of outputs. */
void voice_pool_mix(struct voice_pool *pool, const struct mix_context *context,
                    const struct voice_buses *buses);
