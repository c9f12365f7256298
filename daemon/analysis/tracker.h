/* The beat tracker. Its stages, each in a file of its own:
 *
 *   flux         how much new sound each slice brings
 *   chords       how much the harmony has changed
 *   network      where beats and bars may be, and what kind of sound this is
 *   kick_witness whether a kick is on every beat
 *   tempo        how well each period fits the last few seconds, with a second network
 *   beat_filter  a forward filter over the next beat's time and the period
 *   grid_fit     a line through the attacks, for music made by a machine
 *   bars         the downbeat and the meter
 *   flywheel     time-keeping while there is nothing to hear
 *
 * This file runs them, and decides when there is a beat to speak of. Times are in slices since
 * tracker_init. */
#pragma once

#include "analysis/bars.h"
#include "analysis/beat_filter.h"
#include "analysis/flywheel.h"
#include "analysis/heard.h"
#include "analysis/kick_witness.h"
#include "analysis/music_detect.h"
#include "analysis/music_gate.h"
#include "analysis/tempo_range.h"

struct tracker_timing {
    int64_t first_frame;
    int rate_hz, slice_frames;
    int frames_per_sample, delay_frames; /* of the samples that the grid fit is fed */
};

struct tracker {
    struct tracker_timing timing;
    struct flux flux;
    struct chords chords;
    struct network_input network_input;
    struct network *network;
    struct kick_witness kick_witness;
    struct tempo tempo;
    struct beat_filter beat_filter;
    struct grid_fit grid_fit;
    struct bars bars;
    struct flywheel flywheel;
    struct music_detect music_detect;
    struct music_gate music_gate;
    struct tempo_range range;

    int64_t now, next_look;
    int64_t heeds_from; /* the network's opinion of beats and bars */
    struct guess guess;
    double guessed_time;
    struct even_beats last, next; /* the beat that has passed, and the one expected */
    bool committed;               /* the next is too near to be changed */
    float strength, thump;        /* the highest since the last */
    float clarity;                /* of the pulse that the filter follows */
    float support;                /* for the last few beats, as log odds */
    int steady_beats;
    int64_t quiet_slices, dull_slices, music_slices;

    /* The results. */
    struct novelty novelty;
    struct opinion opinion;
    bool new_opinion; /* in this slice */
    bool musical;     /* the input is not just hiss, hum or a steady tone */
    struct grid grid;
    float confidence;
};

/* The network stays the caller's, and is cleared. */
void tracker_init(struct tracker *tracker, const struct tracker_timing *timing,
                  struct network *network);

/* Takes a slice, whose samples the grid fit has had. `harmony` may be NULL. */
void tracker_step(struct tracker *tracker, const float bands[FLUX_BANDS], const float *harmony,
                  bool sounding, const struct listen_options *options);

/* Whether the beats have stopped, and the silence is too long to be a rest in the music. */
bool tracker_is_idle(const struct tracker *tracker);
