#include "engine/clock/clock_midi.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

/* A tempo is first believed after so many pulses, and given up after so many off its line. */
enum { FIRST_PULSES = 3, STRAYS_MAX = 6 };

static const double BPM_MIN = 10, BPM_MAX = 1000;
static const double OVERDUE_S = 0.3; /* a little over a pulse at the slowest tempo */
static const double STRAY_MIN_S = 0.001, STRAY_JITTERS = 3, JITTER_SHARE = 0.02;
static const double TEMPO_STEP = 0.01; /* a smaller change leaves the decided beats alone */

static void stop(struct midi_follower *follower, int64_t frame, struct discontinuity *discontinuity)
{
    if (follower->grid.running)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, frame, 0);
    follower->grid.running = false;
}

static void keep_last_pulses(struct midi_follower *follower, int count)
{
    assert(count <= follower->pulse_count);
    memmove(follower->pulse_frames, follower->pulse_frames + follower->pulse_count - count,
            count * sizeof follower->pulse_frames[0]);
    follower->pulse_count = count;
    follower->strays = MIN(follower->strays, count);
}

/* A least-squares line through the pulses. */
struct line {
    double gap_frames;
    double offset_frames; /* from the last pulse to where the line has it */
};

static struct line fit(const int64_t *frames, int count)
{
    assert(count >= 2);
    const double middle = (count - 1) / 2.0;
    double mean = 0, covariance = 0, spread = 0;
    for (int i = 0; i < count; i++) {
        const double when = (double)(frames[i] - frames[count - 1]);
        mean += when / count;
        covariance += when * (i - middle);
        spread += (i - middle) * (i - middle);
    }
    const double gap_frames = covariance / spread;
    return (struct line){.gap_frames = gap_frames, .offset_frames = mean + gap_frames * middle};
}

/* A long line evens out jitter. When the pulses keep to one side of it the tempo has changed, and
 * the older ones are forgotten. */
static void add_pulse(struct midi_follower *follower, int64_t frame, int rate_hz)
{
    if (follower->pulse_count == PULSES_KEPT)
        keep_last_pulses(follower, PULSES_KEPT - 1);
    const int count = follower->pulse_count;
    follower->pulse_frames[follower->pulse_count++] = frame;
    if (count < FIRST_PULSES)
        return;
    const struct line line = fit(follower->pulse_frames, count);
    const int64_t *last = &follower->pulse_frames[count - 1];
    const double error = (double)(frame - *last) - line.offset_frames - line.gap_frames;
    const double limit = MAX(STRAY_MIN_S * rate_hz, STRAY_JITTERS * follower->jitter_frames);
    /* A pulse strays if it lies well off, and on the same side as the one before. */
    const bool strays = fabs(error) > limit && error * line.offset_frames < 0;
    follower->strays = strays ? follower->strays + 1 : 0;
    const double unevenness = fabs((double)(frame - 2 * last[0] + last[-1])) / 2;
    follower->jitter_frames +=
        JITTER_SHARE * (MIN(unevenness, 2 * limit) - follower->jitter_frames);
    if (follower->strays >= STRAYS_MAX) {
        keep_last_pulses(follower, STRAYS_MAX);
        follower->strays = 0;
    }
}

static void take_pulse(struct midi_follower *follower, int64_t frame, int rate_hz,
                       struct discontinuity *discontinuity)
{
    if (follower->moved || (follower->pulse_count == 0 && !follower->grid.running)) {
        follower->started_frame = frame;
        follower->has_jumped = true;
    }
    if (follower->moved) /* Many devices start their pulses afresh. */
        keep_last_pulses(follower, 0);
    follower->moved = false;
    add_pulse(follower, frame, rate_hz);

    struct line line = {.gap_frames = follower->gap_frames};
    /* The tempo from before a stop is better than that of the first few pulses, if they fit it. */
    if (follower->pulse_count >= FIRST_PULSES) {
        const struct line fitted = fit(follower->pulse_frames, follower->pulse_count);
        const double bpm = 60.0 * rate_hz / MIDI_PULSES_PER_QUARTER / MAX(fitted.gap_frames, 1);
        const double drift_frames =
            fabs(fitted.gap_frames - line.gap_frames) * follower->pulse_count;
        if (bpm >= BPM_MIN && bpm <= BPM_MAX &&
            (follower->pulse_count > STRAYS_MAX || drift_frames > 2 * STRAY_MIN_S * rate_hz))
            line = fitted;
    }
    follower->gap_frames = line.gap_frames;
    if (follower->is_stopped)
        return;
    const int64_t position = follower->next_position++;
    if (line.gap_frames == 0)
        return;

    const double beat_frames = line.gap_frames * MIDI_PULSES_PER_QUARTER;
    if (follower->has_jumped || !follower->grid.running)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, frame,
                           MIN((double)(frame - follower->started_frame), beat_frames / 4) +
                               line.gap_frames / 2);
    else if (fabs(beat_frames / follower->grid.beat_frames - 1) > TEMPO_STEP)
        discontinuity_note(discontinuity, DISCONTINUITY_SLIP, frame, line.gap_frames);
    follower->has_jumped = false;
    const int into_beat = (int)(position % MIDI_PULSES_PER_QUARTER);
    follower->grid =
        (struct grid){.running = true,
                      .frame = frame,
                      .offset_frames = line.offset_frames - into_beat * line.gap_frames,
                      .beat_frames = beat_frames,
                      .number = position / MIDI_PULSES_PER_QUARTER};
}

void midi_follower_take(struct midi_follower *follower, const struct midi_message *message,
                        int rate_hz, struct discontinuity *discontinuity)
{
    switch (message->bytes[0]) {
    case MIDI_PULSE:
        take_pulse(follower, message->frame, rate_hz, discontinuity);
        break;
    case MIDI_START:
        follower->next_position = 0;
        follower->is_stopped = false;
        follower->moved = true;
        break;
    case MIDI_CONTINUE:
        follower->moved |= follower->is_stopped;
        follower->is_stopped = false;
        break;
    case MIDI_STOP:
        follower->is_stopped = true;
        stop(follower, message->frame, discontinuity);
        break;
    case MIDI_SONG_POSITION:
        if (message->size < 3)
            break;
        follower->next_position =
            (int64_t)((message->bytes[2] & 0x7f) << 7 | (message->bytes[1] & 0x7f)) *
            MIDI_PULSES_PER_SIXTEENTH;
        follower->moved = true;
        break;
    default:
        break;
    }
}

void midi_follower_watch(struct midi_follower *follower, int64_t now, int rate_hz,
                         struct discontinuity *discontinuity)
{
    const int count = follower->pulse_count;
    if (count == 0 || (double)(now - follower->pulse_frames[count - 1]) <= OVERDUE_S * rate_hz)
        return;
    keep_last_pulses(follower, 0);
    stop(follower, now, discontinuity);
}

enum clock_state midi_follower_state(const struct midi_follower *follower)
{
    if (follower->grid.running)
        return CLOCK_RUNNING;
    return follower->is_stopped ? CLOCK_STOPPED : CLOCK_ABSENT;
}
