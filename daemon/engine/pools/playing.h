/* The clips that are playing, in all pools. It keeps them within VOICES_MAX, and sees to it that
 * each /clip/start is followed by one /clip/end. */
#pragma once

#include "engine/pools/picker.h"
#include "engine/pools/take.h"

enum { NO_MEMBER = -1, BED_LANE = -1, PLAYING_MAX = 2 * VOICE_SLOTS };

/* What has been said of a sound's end. */
enum ending {
    END_UNSENT,
    END_SENT,
    END_SENT_ON_BEAT, /* while its start could still be withdrawn */
};

struct sound {
    int member;       /* NO_MEMBER once its pool has let go of it */
    int lane;         /* which of the pool's voices, or BED_LANE */
    struct take take; /* its clip is NO_CLIP once that has left the pool */
    int64_t start_frame, end_frame;
    bool on_beat;

    /* The rest is filled in here. */
    bool audible;   /* false for one that only stands for a clip of a saved run */
    bool announced; /* it has a /clip/start, and so an id */
    bool stopped;   /* before the end of its clip */
    enum ending ending;
    int id;
    struct voice_id voice;
    float gain, loudness_lufs, peak;
};

/* A sound stays listed until its end has been heard. */
struct playing {
    int count, next_id;
    struct sound sounds[PLAYING_MAX]; /* in the order in which they were decided */
};

/* What the calls of one hook share. */
struct booth {
    const struct hop *hop;
    struct outbox *outbox;
    struct playing *playing;
};

/* Cues and announces a sound, and fills in its end. It takes over from whatever is in its lane if
 * `take_over`, or else from the oldest clip if VOICES_MAX are sounding. With no room, it changes
 * nothing and returns false. */
bool playing_start(const struct booth *booth, struct sound *sound, bool take_over);

/* Lists a sound of a saved run, unannounced. It is silent, unless `fade_seconds` is above 0: then
 * it fades in where it has got to. */
void playing_resume(const struct booth *booth, struct sound *sound, float fade_seconds);

/* Fades a sound out from moment.from, unless it ends sooner. */
void playing_stop(const struct booth *booth, struct sound *sound, float fade_seconds);

/* The same, but it no longer counts as sounding: it has ended at moment.from. */
void playing_dismiss(const struct booth *booth, struct sound *sound, float fade_seconds);

/* Acts on pulse.withdrawn. True if the sound is never to start; it is then as good as unlisted. */
bool playing_withdraw(const struct booth *booth, struct sound *sound);

/* Brings the settings' levels to the sounds. */
void playing_regain(const struct booth *booth);

/* Sends the ends that lie in the span, and unlists the sounds that are over. */
void playing_send_ends(const struct booth *booth);

/* Fills in which of a pool's clips are sounding at a frame, or are due after it. */
void playing_clips(const struct playing *playing, int member, int64_t frame, struct clip_set *set);
