#include "jack/leader.h"

#include <jack/midiport.h>
#include <unistd.h>

enum { LEAVE_POLLS = 20, LEAVE_POLL_US = 10000, LAST_PERIOD_US = 50000 };

bool leader_join(struct leader *leader, jack_client_t *jack, const struct steady_board *board)
{
    *leader = (struct leader){.board = board, .jack = jack};
    leader->midi_output =
        jack_port_register(jack, "midi_out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    return leader->midi_output != NULL;
}

/* JACK calls it on its own thread after the process callback, and asks about the next period. */
static void on_timebase(jack_transport_state_t state, jack_nframes_t frames,
                        jack_position_t *position, int is_new, void *context)
{
    (void)state;
    (void)frames;
    (void)is_new;
    const struct leader *leader = context;
    timebase_fill(position, &leader->grid, leader->next_frame);
}

void leader_hold_timebase(struct leader *leader, bool wanted)
{
    if (wanted && !leader->is_master) {
        leader->is_master = jack_set_timebase_callback(leader->jack, 0, on_timebase, leader) == 0;
    } else if (!wanted && leader->is_master) {
        jack_release_timebase(leader->jack);
        leader->is_master = false;
    }
}

void leader_leave(struct leader *leader)
{
    leader->is_leaving = true;
    if (!leader->midi_is_playing && !leader->is_master)
        return;
    for (int i = 0; i < LEAVE_POLLS && leader->midi_is_playing; i++)
        usleep(LEAVE_POLL_US);
    usleep(LAST_PERIOD_US); /* The followers are yet to read it. */
}

void leader_begin_period(struct leader *leader, int frames)
{
    void *buffer = jack_port_get_buffer(leader->midi_output, frames);
    if (buffer)
        jack_midi_clear_buffer(buffer);
}

/* A device on a MIDI cable sounds as soon as a pulse reaches it, so the pulse waits for our sound
 * to be heard. A port that reports no latency is a program, which goes by the frames. */
static int midi_delay_frames(const struct leader *leader)
{
    jack_latency_range_t range = {0};
    jack_port_get_latency_range(leader->midi_output, JackPlaybackLatency, &range);
    if (!range.max || !leader->grid.playback_frames)
        return 0;
    return leader->grid.playback_frames - (int)range.max;
}

void leader_play_period(struct leader *leader, int64_t frame, int frames, int rate_hz)
{
    struct steady_grid *grid = &leader->grid;
    steady_board_read(leader->board, grid);
    if (leader->is_leaving || grid->rate_hz != rate_hz)
        grid->leads_midi = grid->leads_transport = false;
    leader->next_frame = frame + frames;
    timebase_drive(&leader->timebase, leader->jack, grid);

    const int64_t midi_frame = frame - (grid->leads_midi ? midi_delay_frames(leader) : 0);
    midi_clock_run(&leader->midi_clock, grid, midi_frame, frames);
    void *buffer = jack_port_get_buffer(leader->midi_output, frames);
    for (int i = 0; buffer && i < leader->midi_clock.count; i++) {
        const struct midi_message *message = &leader->midi_clock.messages[i];
        jack_midi_event_write(buffer, (jack_nframes_t)(message->frame - midi_frame), message->bytes,
                              message->size);
    }
    leader->midi_is_playing = leader->midi_clock.stage == MIDI_CLOCK_PLAYING;
}
