#include "engine/clock/clock_transport.h"

#include "base/numbers.h"

enum { METER_MAX = 128 };

static const double MASTER_BPM_MIN = 1, MASTER_BPM_MAX = 1000;
static const double SLIP_S = 0.002;    /* less is the rounding or the drift of a master */
static const double TEMPO_STEP = 0.01; /* less from one period to the next is a ramp */
static const double LOOP_GRACE_S = 0.1;
static const double STANDSTILL_BEATS = 0.2;

/* Where a report puts the DAW: between `fraction` and `fraction + doubt` beats past `number`. */
struct reading {
    int64_t number;
    double fraction, doubt, beat_frames;
    double first_guess; /* at the true fraction, from this report alone */
    int meter;
};

static bool has_master(const struct transport *report)
{
    return report->has_tempo && report->bpm >= MASTER_BPM_MIN && report->bpm <= MASTER_BPM_MAX &&
           report->beats_per_bar > 0 && report->beats_per_bar <= METER_MAX &&
           report->ticks_per_beat >= 1 && isfinite(report->ticks_per_beat) &&
           fabs(report->tick) <= METER_MAX * report->ticks_per_beat;
}

/* A DAW on its own clock can stay master, and go on reporting the place where it is parked. */
static bool master_stands_still(struct follower *follower, const struct transport *report,
                                int rate_hz)
{
    struct transport *last = &follower->last_move;
    if (!last->has_tempo || report->bar != last->bar || report->beat != last->beat ||
        report->tick != last->tick)
        *last = *report;
    double beats = (double)(report->frame - last->frame) / rate_hz * report->bpm / 60;
    return beats > MAX(STANDSTILL_BEATS, 2 / report->ticks_per_beat);
}

static struct reading read_master(const struct transport *report, int rate_hz, int meter)
{
    int its_meter = (int)ceilf(report->beats_per_bar);
    struct reading reading = {.number = ((int64_t)report->bar - 1) * its_meter + report->beat - 1,
                              .fraction = report->tick / report->ticks_per_beat,
                              .doubt = 1 / report->ticks_per_beat,
                              .beat_frames = 60.0 * rate_hz / report->bpm,
                              .meter = meter ? meter : its_meter};
    /* If the DAW's frame agrees with its tick, the song has had one tempo, and the frame is exact.
     */
    double by_frame = fmod((double)report->position / reading.beat_frames, 1);
    bool agrees = by_frame >= reading.fraction && by_frame < reading.fraction + reading.doubt;
    reading.first_guess = agrees ? by_frame : reading.fraction;
    return reading;
}

static struct reading read_position(int64_t position, int rate_hz, double bpm, int meter)
{
    double beat_frames = 60.0 * rate_hz / bpm, beats = (double)position / beat_frames;
    return (struct reading){.number = (int64_t)floor(beats),
                            .fraction = beats - floor(beats),
                            .first_guess = beats - floor(beats),
                            .beat_frames = beat_frames,
                            .meter = meter ? meter : 4};
}

/* Notes any surprise in the reading, and returns its fraction, refined by the earlier ones. */
static double compare(const struct follower *follower, const struct reading *reading, int64_t frame,
                      int rate_hz, struct discontinuity *discontinuity)
{
    const struct grid *grid = &follower->grid;
    double elapsed = (double)(frame - grid->frame), beat_frames = reading->beat_frames;
    double beats = (elapsed - grid->offset_frames) / grid->beat_frames;
    /* A new meter renumbers the beats, so then only the phase can be compared. */
    double expected = reading->meter == grid->meter
                          ? beats - (double)(reading->number - grid->number)
                          : beats - round(beats - reading->fraction);
    /* The tick is rounded down, so each report only fences the true phase in. Carrying the phase
     * on, and moving it no more than it must, narrows the error from a tick to under a frame. */
    double fraction = CLAMP(expected, reading->fraction, reading->fraction + reading->doubt);
    double jump_frames = (fraction - expected) * beat_frames;

    if (fabs(jump_frames) >= beat_frames / 2) {
        /* A loop may have turned inside the last period, and so already passed its first beat. */
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, frame,
                           CLAMP(elapsed, 0, LOOP_GRACE_S * rate_hz));
        return reading->first_guess;
    }
    bool slipped = fabs(jump_frames) > SLIP_S * rate_hz;
    if (slipped || reading->meter != grid->meter ||
        fabs(beat_frames / grid->beat_frames - 1) > TEMPO_STEP)
        discontinuity_note(discontinuity, DISCONTINUITY_SLIP, frame, MAX(jump_frames, 0) + 1);
    return slipped ? reading->first_guess : fraction;
}

void follower_report(struct follower *follower, const struct transport *report, int rate_hz,
                     double own_bpm, int meter, struct discontinuity *discontinuity)
{
    bool was_running = follower->grid.running, had_report = follower->has_report;
    follower->has_report = true;
    if (!report->rolling) {
        if (was_running)
            discontinuity_note(discontinuity, DISCONTINUITY_JUMP, report->frame, 0);
        follower->grid.running = false;
        follower->last_move.has_tempo = false;
        return;
    }
    struct reading reading;
    const enum master_way former_way = follower->units.way;
    follower->lacks_master = !has_master(report) || master_stands_still(follower, report, rate_hz);
    if (follower->lacks_master) {
        follower->units = (struct master_units){0};
        follower->beat_type = 0;
        reading = read_position(report->position, rate_hz, own_bpm, meter);
    } else {
        const struct transport in_beats = master_units_in_beats(&follower->units, report, rate_hz);
        follower->beat_type = (int)in_beats.beat_type;
        reading = read_master(&in_beats, rate_hz, meter);
    }
    double fraction = reading.first_guess;
    if (was_running)
        fraction = compare(follower, &reading, report->frame, rate_hz, discontinuity);
    else if (had_report || report->position == 0)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, report->frame, SLIP_S * rate_hz);
    /* Finding out how the master counts may show that a beat has just passed. */
    if (was_running && follower->units.is_measured && follower->units.way != former_way)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, report->frame,
                           LOOP_GRACE_S * rate_hz);
    follower->grid = (struct grid){.running = true,
                                   .frame = report->frame,
                                   .offset_frames = -fraction * reading.beat_frames,
                                   .beat_frames = reading.beat_frames,
                                   .number = reading.number,
                                   .meter = reading.meter};
}
