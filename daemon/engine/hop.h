/* The snapshot of one hop. Each part reads what those before it wrote, and writes only its own
 * fields; parts never call each other. Engine thread only. */
#pragma once

#include "analysis/heard.h"
#include "engine/sun.h"
#include "messages/engine_config.h"
#include "messages/feeds.h"
#include "messages/latency.h"
#include "messages/pool.h"
#include "schema/demand.h"
#include "schema/settings.h"

enum { BEATS_PER_HOP_MAX = 8 };

struct beat {
    int64_t frame;       /* within the span; earlier only when a DAW has just started or located */
    int64_t number, bar; /* from 0 at a downbeat: use these for "every N-th" */
    int in_bar, meter;   /* which beat of the bar it is, from 1, and the bar's length */
    double beat_frames;
};

/* A drop has started the count again, under /clock/phrase_sync. */
struct restart {
    enum restart_kind {
        RESTART_NONE,
        RESTART_BEHIND,        /* the new beat 0 was handed out already, as `former` */
        RESTART_AHEAD,         /* it is still to come, and `former` is the latest beat */
        RESTART_WITHOUT_BEATS, /* when they come, they will count from the drop */
    } kind;
    struct beat former;
};

struct beats {
    bool running; /* beats are coming */
    float bpm;    /* the last good tempo; 0 before the first */
    float pulse;  /* 1 on a beat, falling to 0: its value at `now` */
    int count;
    struct beat list[BEATS_PER_HOP_MAX]; /* those decided in this hop */
    /* A DAW stopped or located: undo whatever was tied to a beat at or after `withdrawn_from`. The
     * server drops the messages timed ON_BEAT. */
    bool withdrawn;
    int64_t withdrawn_from;
    struct restart restart;             /* in this hop */
    const struct beat_history *history; /* these beats and those before */
};

struct calendar {
    int date;         /* /day/date, or else today, as in schema/calendar.h */
    double wall_hour; /* by the computer's clock, with no shift */
};

struct sun {
    struct sun_path path;
    struct fixed_hours fixed_hours;
};

/* Each is 0..1, and 0 while the weather is off. */
struct weather {
    float presence; /* 1 while it is on, with a fade between */
    float cloud, rain, wind, storm;
    float lightning; /* the strength of a flash at `from`; 0 in every other hop */
};

struct relief {
    int layer;    /* from 0 */
    float height; /* the height scale, 0..1, with overrides and pulse */
    float rise;   /* 0..1: how far the colours have gone from dark to bright */
};

struct camera_pose {
    double x_m, y_m, z_m; /* in the world */
    float heading_degrees;
    const struct land *land;
};

/* A sphere decided in this hop. */
struct birth {
    int64_t frame, end_frame;
    bool on_beat;
    float place[3], velocity[3];
};

enum { BIRTHS_PER_HOP_MAX = 256 };

struct births {
    int count; /* spheres past the capacity are born unlisted */
    struct birth list[BIRTHS_PER_HOP_MAX];
};

struct hop {
    /* From the engine. */
    int rate_hz, hop_frames;
    int64_t now; /* the frame after the last one heard */
    /* The span [from, until) is decided in this hop. It lies one lead ahead of `now`, begins where
     * the last one ended, and is longer or empty when the lead changes. Between hops both are the
     * first undecided frame, which is where a command's sound or spawn starts. */
    int64_t from, until;
    /* This hop's frames, which are finite. In a room, hearing leaves only what the room adds. */
    const float *input[2];
    const float *raw_inputs[INPUTS_MAX][2]; /* by member; read them through clean_input.h */
    const struct feeds *played;             /* the outputs in those frames, or NULL */
    const struct settings *settings;        /* the effective values: see automation.h */
    const struct settings *configured;      /* as the config and the options gave them */
    const struct scene *scenes;             /* by member index */
    const struct pools *pools;              /* never NULL */
    /* Clients come and go at any time, so it may spare work, but must not sway any choice. */
    struct demand demand;
    struct latency latency; /* a change refreshes the clock */
    bool land_is_unchanged; /* in a refresh: nothing that shapes the land has changed */
    struct probes *probes;  /* the mods say what they want, and the engine fills it in */

    /* From the parts, in the order of the hop. */
    const float *named_hits; /* as heard.hits, of the input in /audio/hits_from; else NULL */
    struct heard heard;
    float input_db; /* at the ports: in a room it has the speakers in it, unlike heard.level_db */
    struct beats beats;
    float hour; /* 0..24 */
    struct calendar calendar;
    struct sun sun;
    struct relief relief;
    struct camera_pose camera;
    const char *biome; /* the name of the one under the camera, as of the last second */
    struct weather weather;
    float main_colour[3], secondary_colour[3], accent_colour[3]; /* sRGB */
    struct births births;
};

static inline int64_t hop_frames(const struct hop *hop, double seconds)
{
    return (int64_t)(seconds * hop->rate_hz + 0.5);
}
