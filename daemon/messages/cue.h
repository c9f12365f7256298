/* What the engine's thread tells the mixer. Cues come about one lead early, and not always in
 * order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "messages/clip.h"
#include "messages/syllable.h"
#include "schema/choices.h"

/* One command or hop never sends more cues than half of this. */
enum { CUE_RING_ITEMS = 16384 };

enum cue_kind {
    CUE_CLIP,     /* starts a voice; if its frame has passed, it joins where it should now be */
    CUE_SONG,     /* starts a voice that is silent but for its syllables */
    CUE_SYLLABLE, /* one syllable of a song; it ends before the next begins */
    CUE_MOVE,     /* the voice ramps to `place` */
    CUE_GAIN,     /* the voice ramps to `gain` */
    CUE_SPEED,    /* the clip goes on at `clip.speed`, until `end_frame` at the latest */
    CUE_LOWPASS,  /* the clip's filter ramps to `clip.lowpass_hz` */
    CUE_SEND,     /* the voice ramps to `send` */
    CUE_STRENGTH, /* the generator moves to `clip.strength` */
    CUE_STOP,     /* the voice fades out over `fade_frames` */
    CUE_CANCEL,   /* the voice never starts, or fades out at once */
    CUE_MASTER,   /* the mix ramps to `master`; the first that a mixer gets acts as it arrives */
    CUE_SPEAKER,  /* a main output ramps to `speaker`; before the first master, as it arrives */
    CUE_TEST,     /* a burst of noise on one output channel */
};

enum {
    /* How long a ramp takes. */
    CUE_RAMP_MS = 25,
    /* No stop is quicker than this, since it would click. */
    CUE_SHORT_FADE_MS = 5,
    /* A low-pass filter with its corner here, or at 0, is left out. */
    CUE_LOWPASS_OPEN_HZ = 20000,
};

struct clip_cue {
    const struct clip *clip;
    int64_t first_frame; /* within the clip */
    double speed;        /* clip frames for each frame played: pitch and any difference of rates */
    int32_t fade_in_frames, fade_out_frames; /* equal-power; the fade-out ends with the clip */
    float width; /* 0 is a point at its place; 1 fills the speakers, and keeps a clip's stereo */
    float lowpass_hz;
    bool decorrelate; /* as far as it is wide, it differs in each speaker */
    bool loops;       /* between the clip's loop points, until `end_frame` */
    /* With a generator there is no clip. It plays until `end_frame`, and `speed` is its pitch. */
    enum POOL_GENERATOR generator;
    float strength; /* 0..1 */
    uint64_t seed;
};

/* What is heard, each at its own gain. */
enum stem { STEM_CLIPS, STEM_BIRDS, STEM_TEST, STEM_INPUT, STEM_BACKING, STEM_COUNT };
/* The first so many are those of voices. */
enum { VOICE_STEMS = STEM_BIRDS + 1 };

struct distance_law {
    float rolloff_db;     /* lost for each doubling of distance */
    float air_distance_m; /* where half of the treble is left */
};

struct master_cue {
    float gains[STEM_COUNT]; /* linear, with the master gain, mute and ducking in them */
    struct distance_law law;
    float reverb_gain;   /* linear: the tail of a near sound against the sound; 0 is off */
    float reverb_time_s; /* in which the tail falls by 60 dB; above 0 unless it is off */
    float crossover_hz;  /* 0 is off; it acts once there has been a CUE_SPEAKER */
};

struct speaker_cue {
    int channel;
    float gain;
    int32_t delay_frames;
};

struct test_cue {
    int channel;
    int32_t frames;
};

struct cue {
    int64_t frame;
    int64_t end_frame; /* of a clip, which is not read after it; 0 leaves that to its length */
    enum cue_kind kind;
    int voice_index; /* below VOICE_SLOTS */
    uint32_t serial; /* tells a voice from earlier ones at its index; stale cues are ignored */
    int output_set;  /* of a voice that starts: see schema/buses.h */
    float gain;      /* linear, before distance */
    float send;      /* to the reverb: linear, and 1 is the usual amount for its distance */
    float place[3];  /* metres from the listener, turned with the head: right, up, ahead */
    union {
        struct clip_cue clip;
        struct syllable syllable;
        struct master_cue master;
        struct speaker_cue speaker;
        struct test_cue test;
        int32_t song_frames;
        int32_t fade_frames;
    };
};
