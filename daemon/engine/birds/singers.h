/* The songs that are sounding: hands each one's syllables to the mixer as they fall due. No choice
 * depends on anything here, so none of it is saved. */
#pragma once

#include "engine/birds/song.h"
#include "engine/birds/song_grains.h"
#include "engine/voices.h"

enum { SINGERS_MAX = 64 };

/* Who is to sing what, where and when. */
struct song_start {
    int species, individual;
    int64_t frame;
    bool on_beat;
    struct source source;
    const struct pool *grain_pool; /* NULL for the oscillator; used only during singers_begin */
};

struct singer {
    struct song_start start;
    int64_t end_frame;
    int64_t due_frame; /* of `next`; after the last syllable, `end_frame` */
    struct voice_id voice;
    bool has_next;
    struct utterance next;
    struct grain grains[SONG_GRAINS];
    struct song song;
};

struct singers {
    int count;
    struct singer list[SINGERS_MAX];
};

/* Starts the voice and sends /bird/song. A song that the same bird is still singing fades out, as
 * does another if there is no room. */
void singers_begin(struct singers *singers, const struct song_start *start, const struct song *song,
                   const struct hop *hop, struct outbox *outbox);

/* Once a hop, after the songs of its span have begun. */
void singers_step(struct singers *singers, const struct hop *hop, struct outbox *outbox);

/* Cancels the songs that hang on withdrawn beats. */
void singers_withdraw(struct singers *singers, const struct hop *hop, struct outbox *outbox);

int singers_sounding(const struct singers *singers, int64_t frame);
