#include "jack/midi_clock.h"

#include "base/numbers.h"

enum { SONG_POSITIONS = 1 << 14 };

/* A start that we learn of this late, beside a period, is still made: its pulses catch up. */
static const double GRACE_S = 0.04;

static void add(struct midi_clock *clock, struct midi_message message)
{
    if (clock->count < MIDI_CLOCK_MESSAGES_MAX)
        clock->messages[clock->count++] = message;
}

static void add_status(struct midi_clock *clock, int64_t frame, uint8_t status)
{
    add(clock, (struct midi_message){.frame = frame, .size = 1, .bytes = {status}});
}

static double pulses_per_beat(const struct steady_grid *grid)
{
    return MIDI_PULSES_PER_QUARTER * 4.0 / grid->beat_type;
}

static void stop(struct midi_clock *clock, int64_t frame)
{
    if (clock->stage == MIDI_CLOCK_PLAYING)
        add_status(clock, frame, MIDI_STOP);
    clock->stage = MIDI_CLOCK_IDLE;
}

/* A song is joined on its next beat, by its position. Otherwise the followers start their pattern
 * on the next downbeat. */
static void join(struct midi_clock *clock, const struct steady_grid *grid, int64_t frame,
                 int frames)
{
    const double beats = steady_grid_beats_at(grid, frame);
    const double earliest = beats - (GRACE_S * grid->rate_hz + frames) / grid->beat_frames;
    const bool by_position =
        grid->is_song_position && beats >= 0 &&
        (beats + 1) * pulses_per_beat(grid) / MIDI_PULSES_PER_SIXTEENTH < SONG_POSITIONS - 1;
    const int step_beats = by_position ? 1 : grid->meter;
    const double start_beat =
        ceil((by_position ? MAX(earliest, 0) : earliest) / step_beats) * step_beats;
    const int64_t sixteenths =
        (int64_t)ceil(start_beat * pulses_per_beat(grid) / MIDI_PULSES_PER_SIXTEENTH);
    clock->stage = MIDI_CLOCK_COUNTING_IN;
    clock->cuts = grid->cuts;
    clock->start_pulse = sixteenths * MIDI_PULSES_PER_SIXTEENTH;
    clock->next_pulse = MIN((int64_t)ceil(beats * pulses_per_beat(grid)), clock->start_pulse);
    clock->continues = by_position && sixteenths > 0;
    if (clock->continues)
        add(clock, (struct midi_message){
                       .frame = frame,
                       .size = 3,
                       .bytes = {MIDI_SONG_POSITION, sixteenths & 0x7f, sixteenths >> 7}});
}

/* A new engine counts its cuts afresh, so the pulses are compared with the grid too. */
static bool is_cut(const struct midi_clock *clock, const struct steady_grid *grid, int64_t frame)
{
    const double next_beats = (double)clock->next_pulse / pulses_per_beat(grid);
    return grid->cuts != clock->cuts || fabs(next_beats - steady_grid_beats_at(grid, frame)) > 0.5;
}

void midi_clock_run(struct midi_clock *clock, const struct steady_grid *grid, int64_t frame,
                    int frames)
{
    clock->count = 0;
    if (!grid->running || !grid->leads_midi) {
        stop(clock, frame);
        return;
    }
    if (clock->stage == MIDI_CLOCK_IDLE || is_cut(clock, grid, frame)) {
        stop(clock, frame);
        join(clock, grid, frame, frames);
    }
    while (clock->count + 2 <= MIDI_CLOCK_MESSAGES_MAX) {
        const double beats = (double)clock->next_pulse / pulses_per_beat(grid);
        const int64_t due =
            MAX(grid->frame + llround((beats - grid->beats) * grid->beat_frames), frame);
        if (due >= frame + frames)
            break;
        if (clock->stage == MIDI_CLOCK_COUNTING_IN && clock->next_pulse == clock->start_pulse) {
            add_status(clock, due, clock->continues ? MIDI_CONTINUE : MIDI_START);
            clock->stage = MIDI_CLOCK_PLAYING;
        }
        add_status(clock, due, MIDI_PULSE);
        clock->next_pulse++;
    }
}
