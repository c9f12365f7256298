#include "jack/process.h"

#include <string.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/monotonic.h"
#include "base/numbers.h"

static int64_t ns_of_frames(const struct player *player, int64_t frames)
{
    return frames / player->rate_hz * 1000000000 +
           frames % player->rate_hz * 1000000000 / player->rate_hz;
}

/* JACK's estimate of the period's start is smoother than our own waking. Its clock is not the
 * system's, so only a difference is taken from it, and after an xrun not even that. */
static void tell_time(struct player *player, int64_t woke_ns, int frames)
{
    jack_nframes_t jack_frame;
    jack_time_t start_us = 0, next_us;
    float period_us;
    const bool known =
        jack_get_cycle_times(player->client, &jack_frame, &start_us, &next_us, &period_us) == 0;
    const int64_t since_ns = (int64_t)(jack_get_time() - start_us) * 1000;
    const int64_t period_ns = ns_of_frames(player, frames);
    const int64_t start_ns = known && since_ns > -period_ns && since_ns < period_ns
                                 ? monotonic_ns() - since_ns
                                 : woke_ns;
    player->timeline.origin_ns = start_ns - ns_of_frames(player, player->frame);
    player->timeline.period_at_ns = woke_ns;
}

static struct transport read_transport(const struct player *player)
{
    jack_position_t position;
    const bool rolling = jack_transport_query(player->client, &position) == JackTransportRolling;
    struct transport transport = {
        .frame = player->frame, .position = position.frame, .rolling = rolling};
    if (!(position.valid & JackPositionBBT))
        return transport;
    transport.has_tempo = true;
    transport.bar = position.bar;
    transport.beat = position.beat;
    transport.tick = position.tick;
    transport.ticks_per_beat = position.ticks_per_beat;
    transport.bpm = position.beats_per_minute;
    transport.beats_per_bar = position.beats_per_bar;
    transport.beat_type = position.beat_type;
    if (position.valid & JackBBTFrameOffset) /* The bar and beat are those of so many frames ago. */
        transport.tick +=
            position.bbt_offset * transport.bpm / 60 / player->rate_hz * transport.ticks_per_beat;
    return transport;
}

static void play_block(struct player *player, struct input_block *block,
                       const float *const inputs[2], float *const *outputs, int offset)
{
    const float *const heard[2] = {block->samples[0], block->samples[1]};
    float *channels[CHANNELS_MAX];
    bool whole = true;
    if (player->music)
        whole = music_loop_take(player->music, block->samples[0], block->samples[1], block->frames);
    for (int channel = 0; channel < 2 && !player->music; channel++)
        memcpy(block->samples[channel], inputs[channel] + offset, block->frames * sizeof(float));
    if (!ring_push(runner_input(player->runner), block) || !whole)
        player->health->input_drops++;
    for (int channel = 0; channel < player->channels; channel++)
        channels[channel] = outputs[channel] + offset;
    mixer_run(player->mixer, player->cues, player->music ? NULL : heard,
              player->music ? heard : NULL, channels, block->frames);
}

static void note_load(struct player *player, int64_t woke_ns, int frames)
{
    const float share = (float)(monotonic_ns() - woke_ns + 1) / (float)ns_of_frames(player, frames);
    const int bin = (int)((log2f(share) + LOAD_OCTAVES_BELOW_FULL) * LOAD_BINS_PER_OCTAVE);
    atomic_fetch_add_explicit(&player->health->load_counts[CLAMP(bin, 0, LOAD_BINS - 1)], 1,
                              memory_order_relaxed);
}

static void play_period(struct player *player, float *const *outputs, int frames)
{
    const float *const inputs[2] = {jack_port_get_buffer(player->inputs[0], frames),
                                    jack_port_get_buffer(player->inputs[1], frames)};
    const int hop_frames = player->rate_hz / HOPS_PER_SECOND;
    const bool completes_hop =
        (player->frame - player->first_frame) % hop_frames + frames >= hop_frames;
    const uint32_t late_before = mixer_late_cues(player->mixer);
    struct input_block block;
    block.transport = read_transport(player);
    for (int offset = 0; offset < frames; offset += block.frames) {
        block.frame = player->frame + offset;
        block.frames = MIN(frames - offset, BLOCK_FRAMES);
        block.begins_period = offset == 0;
        play_block(player, &block, inputs, outputs, offset);
    }
    player->frame += frames;
    player->timeline.played_ns = ns_of_frames(player, player->frame);
    player->health->period_frames = frames;
    player->health->late_cues += mixer_late_cues(player->mixer) - late_before;
    if (completes_hop)
        runner_wake(player->runner);
}

int player_process(jack_nframes_t frames, void *context)
{
    struct player *player = context;
    const int64_t woke_ns = monotonic_ns();
    float *outputs[CHANNELS_MAX];
    if (!player->thread_id)
        player->thread_id = gettid();
    for (int channel = 0; channel < player->channels; channel++)
        outputs[channel] = jack_port_get_buffer(player->outputs[channel], frames);
    /* An export runs far faster than clients could follow, so the world waits for it in silence. */
    if (player->freewheeling || !frames) {
        for (int channel = 0; channel < player->channels; channel++)
            memset(outputs[channel], 0, frames * sizeof(float));
        return 0;
    }
    cpu_flush_denormals();
    tell_time(player, woke_ns, (int)frames);
    play_period(player, outputs, (int)frames);
    note_load(player, woke_ns, (int)frames);
    return 0;
}
