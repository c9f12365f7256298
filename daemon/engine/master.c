/* The master section: gains, mute, ducking under the music, the speakers' setup and their test. */
#include <string.h>

#include "base/numbers.h"
#include "engine/part.h"
#include "schema/speaker_setup.h"

enum {
    /* A mixer made anew, when JACK comes back, must learn the master before its first sound. */
    REPEAT_HOPS = 4,
    OFF_DB = -60,
    DUCK_KNEE_DB = 10,
};

static const double TEST_INTERVAL_S = 1, TEST_BURST_S = 0.7;

struct master {
    struct master_cue unducked;
    bool announced;
    int hops_until_repeat;
    float duck; /* 0..1: how much of the ducking is in force */

    struct layout layout;
    struct speaker_cue speakers[CHANNELS_MAX];
    bool aligns; /* they have had a setup, which the mixer must also be told to give up */
    int test_channel, test_end; /* the channels still to be sounded */
    int64_t test_frame;         /* the soonest for the next */
};

static float fader_gain(const struct settings *settings, int slot)
{
    const float db = settings_number(settings, slot);
    return db > OFF_DB ? db_to_gain(db) : 0;
}

static void cue_master(struct master *master, const struct hop *hop, struct outbox *outbox)
{
    struct cue cue = {.frame = hop->from, .kind = CUE_MASTER, .master = master->unducked};
    if (master->duck > 0) {
        const float gain =
            db_to_gain(-master->duck * settings_number(hop->settings, PARAM_MIX_DUCK_DB));
        cue.master.gains[STEM_CLIPS] *= gain;
        cue.master.gains[STEM_BIRDS] *= gain;
    }
    for (int channel = 0; master->aligns && channel < master->layout.channels; channel++)
        outbox_cue(outbox, &(struct cue){.frame = hop->from,
                                         .kind = CUE_SPEAKER,
                                         .speaker = master->speakers[channel]});
    outbox_cue(outbox, &cue);
    master->announced = true;
    master->hops_until_repeat = REPEAT_HOPS;
}

/* A config whose speakers will not do has been refused before it gets here. */
static void set_up_speakers(struct master *master, const struct hop *hop)
{
    struct speaker_setup setup;
    struct error error;
    int slot;
    if (!master->layout.channels && !layout_init(&master->layout, hop->settings, &slot, &error))
        return;
    if (!speaker_setup_init(&setup, hop->settings, &master->layout, &slot, &error))
        return;
    for (int channel = 0; channel < master->layout.channels; channel++) {
        const float trim_db = setup.trims_db[channel], delay_ms = setup.delays_ms[channel];
        master->speakers[channel] = (struct speaker_cue){
            .channel = channel,
            .gain = trim_db > SPEAKER_OFF_DB ? db_to_gain(trim_db) : 0,
            .delay_frames = (int32_t)lround((double)delay_ms * hop->rate_hz / 1000)};
        master->aligns |= trim_db != 0 || delay_ms != 0 || setup.crossover_hz != 0;
    }
}

static void master_refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct master *master = self;
    const struct settings *settings = hop->settings;
    const float gain = settings_integer(settings, PARAM_MIX_MUTE)
                           ? 0
                           : db_to_gain(settings_number(settings, PARAM_MIX_GAIN_DB));
    const struct master_cue next = {
        .gains = {[STEM_CLIPS] = gain * fader_gain(settings, PARAM_MIX_CLIPS_DB),
                  [STEM_BIRDS] = gain * fader_gain(settings, PARAM_MIX_BIRDS_DB),
                  [STEM_INPUT] = gain * fader_gain(settings, PARAM_MIX_INPUT_DB),
                  [STEM_TEST] = gain,
                  [STEM_BACKING] = gain},
        .law = {.rolloff_db = settings_number(settings, PARAM_MIX_ROLLOFF_DB),
                .air_distance_m = settings_number(settings, PARAM_MIX_AIR_DISTANCE)},
        .reverb_gain = fader_gain(settings, PARAM_MIX_REVERB_DB),
        .reverb_time_s = settings_number(settings, PARAM_MIX_REVERB_TIME),
        .crossover_hz = settings_number(settings, PARAM_MIX_CROSSOVER_HZ)};
    set_up_speakers(master, hop);
    if (next.reverb_gain != master->unducked.reverb_gain)
        master->hops_until_repeat = 0;
    for (int stem = 0; stem < STEM_COUNT; stem++)
        if (next.gains[stem] != master->unducked.gains[stem])
            master->hops_until_repeat = 0;
    master->unducked = next;
    if (!master->announced)
        cue_master(master, hop, outbox);
}

static void master_handle_command(void *self, struct hop *hop, const struct command *command,
                                  struct outbox *outbox)
{
    struct master *master = self;
    if (command->id != COMMAND_MIX_TEST && command->id != COMMAND_MIX_TEST_CHANNEL)
        return;
    const int channels = master->layout.channels;
    const int last = command->id == COMMAND_MIX_TEST ? channels : (int)command->numbers[0];
    if (last > channels) {
        outbox_refuse(outbox, hop->now, command, "there is no channel %d; use 1 to %d", last,
                      channels);
    } else if (last && settings_integer(hop->settings, PARAM_MIX_MUTE)) {
        outbox_refuse(outbox, hop->now, command, "the output is muted; set /mix/mute to 0");
    } else {
        master->test_channel = command->id == COMMAND_MIX_TEST ? 0 : MAX(last - 1, 0);
        master->test_end = last;
    }
}

static void step_test(struct master *master, const struct hop *hop, struct outbox *outbox)
{
    const int64_t frame = MAX(master->test_frame, hop->from);
    if (master->test_channel >= master->test_end || frame >= hop->until)
        return;
    const int channel = master->test_channel++;
    const int32_t frames = (int32_t)hop_frames(hop, TEST_BURST_S);
    outbox_cue(outbox, &(struct cue){.frame = frame, .kind = CUE_TEST, .test = {channel, frames}});
    struct event event = {.sent = SENT_MIX_TESTING, .frame = frame, .numbers = {channel + 1}};
    memcpy(event.name, master->layout.speakers[channel].name, sizeof event.name);
    outbox_emit(outbox, &event);
    master->test_frame = frame + hop_frames(hop, TEST_INTERVAL_S);
}

/* Returns whether the ducking has changed. */
static bool step_duck(struct master *master, const struct hop *hop)
{
    const struct settings *settings = hop->settings;
    const float before = master->duck;
    if (settings_number(settings, PARAM_MIX_DUCK_DB) == 0) {
        master->duck = 0;
        return before != 0;
    }
    const float over_db =
        hop->heard.level_db - settings_number(settings, PARAM_MIX_DUCK_THRESHOLD_DB);
    const float goal = smoothstep(over_db / DUCK_KNEE_DB);
    const float time_ms = settings_number(settings, goal > before ? PARAM_MIX_DUCK_ATTACK_MS
                                                                  : PARAM_MIX_DUCK_RELEASE_MS);
    const float hop_ms = 1000.0f * hop->hop_frames / hop->rate_hz;
    const float near_enough = 1e-3f;
    master->duck =
        fabsf(goal - before) < near_enough ? goal : lerp(goal, before, expf(-hop_ms / time_ms));
    return master->duck != before;
}

static void master_step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct master *master = self;
    if (step_duck(master, hop) || --master->hops_until_repeat <= 0)
        cue_master(master, hop, outbox);
    step_test(master, hop, outbox);
}

static void master_save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct master *master = self;
    (void)hop;
    archive_begin(archive, "duck");
    archive_put_number(archive, master->duck);
}

static void master_load(void *self, struct hop *hop, const struct archive *archive,
                        struct outbox *outbox)
{
    struct master *master = self;
    struct record record = {archive};
    master->duck = record_next(&record, "duck") ? (float)record_number(&record, 0, 1, 0) : 0;
    cue_master(master, hop, outbox);
}

const struct part master_part = {.bytes = sizeof(struct master),
                                 .refresh_on = {"/mix"},
                                 .refresh = master_refresh,
                                 .handle_command = master_handle_command,
                                 .step = master_step,
                                 .save = master_save,
                                 .load = master_load};
