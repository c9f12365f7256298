/* The clock's sources: a row for each choice of /clock/source. The rest of the clock goes by a
 * row's columns, and never by which row it is. */
#pragma once

#include "engine/hop.h"
#include "schema/command.h"

struct clock;

struct clock_source {
    /* Its beats as they are now expected, before the user's corrections and offset. */
    struct grid (*grid)(const struct clock *clock, const struct hop *hop);

    /* Takes in the reports that drive it, and notes in `clock->discontinuity` what they did that
     * could not be foreseen. It ignores other commands, and may be NULL. */
    void (*handle_command)(struct clock *clock, const struct hop *hop,
                           const struct command *command);

    /* Once a hop: notices that the source has gone, and says how it is doing. NULL for a source
     * that is always there. */
    enum clock_state (*watch)(struct clock *clock, const struct hop *hop);

    /* A beat that comes sooner than this after the last one is that one again. */
    double least_gap_beats;

    /* Our followers close in on it over so many beats: the more it jitters, the more. */
    double steer_beats;

    /* What the numbers of its grid say. */
    enum {
        KNOWS_BEATS,     /* nothing: the clock counts the bars */
        KNOWS_DOWNBEATS, /* which beat of its bar each one is */
        KNOWS_BARS,      /* that, and which bar of the song */
    } knows;

    /* Its grid is `clock->fixed`, which taps, nudges, double and halve move, and which is saved.
     * For the other sources those are kept as corrections. */
    bool is_internal;

    /* It is an estimate from the music: it has a confidence, its tempo is reported only with a
     * beat, a drop overrules its downbeats, and corrections lapse with the song. */
    bool is_heard;

    /* A beat that is found too late keeps its frame, so that its clip joins in time with the
     * source. Otherwise it is played as soon as it can be. */
    bool keeps_late_frames;
};

extern const struct clock_source clock_sources[];
