/* The clips that are playing, in all pools. It keeps them within VOICES_MAX, and sees to it that
 * each /clip/start is followed by one /clip/end. */
#pragma once

#include "engine/pools/picker.h"
#include "engine/pools/variation.h"

enum { NO_MEMBER = -1, BED_VOICE = -1, PLAYBACKS_MAX = 2 * VOICE_SLOTS };

/* What has been said of a playback's end. */
enum ending {
    END_UNSENT,
    END_SENT,
    END_SENT_ON_BEAT, /* while its start could still be withdrawn */
};

struct playback {
    int member;                 /* NO_MEMBER once its pool has let go of it */
    int voice;                  /* which of the pool's voices, or BED_VOICE */
    struct variation variation; /* its clip is NO_CLIP once that has left the pool */
    int64_t start_frame, end_frame;
    bool on_beat;
    bool tagged; /* by whoever asked for it */
    int32_t tag;

    /* The rest is filled in here. */
    bool audible;   /* false for one that only stands for a clip of a saved run */
    bool announced; /* it has a /clip/start, and so an id */
    bool stopped;   /* before the end of its clip */
    enum ending ending;
    int id;
    struct voice_id voice_id;
    const float *samples; /* that the voice reads; only to compare with the pool's after a reload */
    struct clip_level level;
    float gain, send, lowpass_hz, strength; /* as the mixer has them */
    float semitones;                        /* its transposition, by which its end is reckoned */
    bool retuned;                           /* since it started */
};

/* A playback stays listed until its end has been heard. */
struct playbacks {
    int count, next_id;
    struct playback list[PLAYBACKS_MAX]; /* in the order in which they were decided */
};

/* What the calls of one hook share. */
struct pool_context {
    const struct hop *hop;
    struct outbox *outbox;
    struct playbacks *playbacks;
};

/* Cues and announces a playback, and fills in its end. It takes over from whatever is in its voice
 * if `steal`, or else from the oldest clip if VOICES_MAX are sounding. With no room, it changes
 * nothing and returns false. */
bool playbacks_start(const struct pool_context *context, struct playback *playback, bool steal);

/* Lists a playback of a saved run, with its semitones, unannounced. It is silent, unless `fade_s`
 * is above 0: then it fades in where it has got to. */
void playbacks_resume(const struct pool_context *context, struct playback *playback, float fade_s);

/* Fades a playback out from hop.from, unless it ends sooner. */
void playbacks_stop(const struct pool_context *context, struct playback *playback, float fade_s);

/* The same, but it no longer counts as sounding: it has ended at hop.from. */
void playbacks_dismiss(const struct pool_context *context, struct playback *playback, float fade_s);

/* Acts on beats.withdrawn. True if the playback is now never to start. */
bool playbacks_withdraw(const struct pool_context *context, struct playback *playback);

/* Brings the settings' levels, sends and filters to the playbacks. */
void playbacks_follow_settings(const struct pool_context *context);

/* Brings its present strength to the pieces of a pool's generator. */
void playbacks_follow_strength(const struct pool_context *context, int member, float strength);

/* Sends the ends that lie in the span, and unlists the playbacks that are over. */
void playbacks_send_ends(const struct pool_context *context);

/* Fills in which of a pool's clips are sounding at a frame, or are due after it. */
void playbacks_clips(const struct playbacks *playbacks, int member, int64_t frame,
                     struct clip_set *set);
