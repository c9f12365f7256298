/* Listens to each hop of input, and sends what was heard. */
#include <string.h>

#include "analysis/analyser.h"
#include "analysis/room.h"
#include "base/numbers.h"
#include "engine/clean_input.h"
#include "engine/last_hit.h"
#include "engine/part.h"

_Static_assert(SENT_AUDIO_TRACK - SENT_AUDIO_ONSET == HIT_COUNT - 1, "a message for each hit");
_Static_assert((int)SPECTRUM_BANDS <= EVENT_NUMBERS_MAX, "the spectrum is one event");

/* Of the beats: above it, what a room adds is surely music, and not to be learnt as noise. */
static const float MUSIC_CONFIDENCE = 0.5f;

struct hearing {
    struct analyser *analyser;
    struct listen_options options;
    struct last_hit last_hits[HIT_COUNT];

    /* For /audio/source = room. */
    struct room *room;
    const float *microphone[2]; /* the engine's own input, which hop.input then no longer is */

    /* For /audio/beat_from. The main input keeps its own tracker, by which it counts its bars. */
    int beat_from; /* a member, or -1 */
    struct analyser *beat_analyser;
    struct heard beat_heard;
};

static bool hearing_create(void *self, struct hop *hop)
{
    struct hearing *hearing = self;
    hearing->analyser = analyser_new(hop->rate_hz, hop->hop_frames);
    hearing->beat_analyser = analyser_new(hop->rate_hz, hop->hop_frames);
    hearing->room = room_new(hop->rate_hz, hop->hop_frames);
    memcpy(hearing->microphone, hop->input, sizeof hop->input);
    return hearing->analyser && hearing->beat_analyser && hearing->room;
}

static void hearing_destroy(void *self)
{
    struct hearing *hearing = self;
    analyser_free(hearing->analyser);
    analyser_free(hearing->beat_analyser);
    room_free(hearing->room);
}

/* What is heard of a room is a little late, so a change of source breaks the tracker's time. */
static void change_source(struct hearing *hearing, struct hop *hop, bool in_room)
{
    if (in_room)
        room_restart(hearing->room);
    memcpy(hop->input, hearing->microphone, sizeof hop->input);
    analyser_sleep(hearing->analyser);
    hop->heard.grid.running = false;
    hop->heard.confidence = 0;
}

static void hearing_refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct hearing *hearing = self;
    const struct settings *settings = hop->settings;
    const int beat_from = settings_input_named_by(settings, PARAM_AUDIO_BEAT_FROM);
    if (beat_from != hearing->beat_from) {
        analyser_sleep(hearing->beat_analyser);
        hearing->beat_heard = (struct heard){0};
        hop->heard.grid.running = false; /* until a tracker has its say */
        hop->heard.confidence = 0;
    }
    hearing->beat_from = beat_from;
    const bool in_room = settings_integer(settings, PARAM_AUDIO_SOURCE) == AUDIO_SOURCE_ROOM;
    if (in_room != hearing->options.in_room)
        change_source(hearing, hop, in_room);
    struct range bpm = settings_range(settings, PARAM_CLOCK_BPM_MIN, PARAM_CLOCK_BPM_MAX);
    hearing->options = (struct listen_options){
        .channel = settings_integer(settings, PARAM_AUDIO_CHANNEL),
        .in_room = in_room,
        .auto_gain = settings_integer(settings, PARAM_AUDIO_AUTO_GAIN),
        .gate_db = settings_number(settings, PARAM_AUDIO_GATE_DB),
        .attack_s = settings_number(settings, PARAM_AUDIO_ATTACK_MS) / 1000,
        .release_s = settings_number(settings, PARAM_AUDIO_RELEASE_MS) / 1000,
        .energy_s = settings_number(settings, PARAM_AUDIO_ENERGY_TIME),
        .coast_s = settings_number(settings, PARAM_CLOCK_COAST),
        .tracker = settings_integer(settings, PARAM_CLOCK_TRACKER),
        .aubio_onset = settings_integer(settings, PARAM_CLOCK_AUBIO_ONSET),
        .bpm_min = bpm.low,
        .bpm_max = bpm.high,
        .meter = settings_integer(settings, PARAM_CLOCK_METER)};
}

static void hearing_handle_command(void *self, struct hop *hop, const struct command *command,
                                   struct outbox *outbox)
{
    (void)hop;
    (void)outbox;
    struct hearing *hearing = self;
    if (command->id == COMMAND_AUDIO_CALL_DROP)
        analyser_call(hearing->analyser, HIT_DROP);
    else if (command->id == COMMAND_AUDIO_CALL_SECTION)
        analyser_call(hearing->analyser, HIT_SECTION);
    else if (command->id == COMMAND_AUDIO_CALL_TRACK)
        analyser_call(hearing->analyser, HIT_TRACK);
}

static void send_hit(struct hearing *hearing, const struct hop *hop, enum hit hit,
                     struct outbox *outbox)
{
    struct last_hit *last = &hearing->last_hits[hit];
    const float strength = hop->heard.hits[hit];
    struct event event = {.sent = SENT_AUDIO_ONSET + hit,
                          .frame = hop->now,
                          .timing = TIMING_HEARD,
                          .numbers = {strength, last->count}};
    if (hit == HIT_TRACK) /* It has no strength. */
        event.numbers[0] = last->count;
    outbox_emit(outbox, &event);
    last_hit_note(last, strength, hop->now);
}

static void hear_named_beat(struct hearing *hearing, struct hop *hop)
{
    const int member = hearing->beat_from;
    struct listen_options options = hearing->options;
    options.channel = settings_integer(hop->settings, PARAM_INPUT_CHANNEL + member);
    options.gate_db = settings_number(hop->settings, PARAM_INPUT_GATE_DB + member);
    options.in_room = options.sparse = false;
    struct clean_hop clean;
    clean_named_input(&clean, hop, member);
    analyser_step(hearing->beat_analyser, clean.channels, hop->now, &options, &hearing->beat_heard);
    hop->heard.grid = hearing->beat_heard.grid;
    hop->heard.confidence = hearing->beat_heard.confidence;
}

static void hear_room(struct hearing *hearing, struct hop *hop)
{
    const bool has_music = hop->heard.grid.running && hop->heard.confidence > MUSIC_CONFIDENCE;
    const float *added = room_step(hearing->room, hearing->microphone, hearing->options.channel,
                                   hop->played, has_music);
    hop->input[0] = hop->input[1] = added;
    hearing->options.sparse = room_is_sparse(hearing->room);
    analyser_step(hearing->analyser, hop->input,
                  hop->now - (int64_t)ROOM_DELAY_HOPS * hop->hop_frames, &hearing->options,
                  &hop->heard);
    hop->input_db = room_input_db(hearing->room);
}

static void hear_line(struct hearing *hearing, struct hop *hop)
{
    analyser_step(hearing->analyser, hop->input, hop->now, &hearing->options, &hop->heard);
    hop->input_db = hop->heard.level_db;
}

static void hearing_step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct hearing *hearing = self;
    struct heard *heard = &hop->heard;
    if (hearing->options.in_room)
        hear_room(hearing, hop);
    else
        hear_line(hearing, hop);
    if (hearing->beat_from >= 0)
        hear_named_beat(hearing, hop);
    for (int hit = HIT_KICK; hop->named_hits && hit <= HIT_HAT; hit++)
        heard->hits[hit] = hop->named_hits[hit];
    for (int hit = 0; hit < HIT_COUNT; hit++) {
        if (heard->hits[hit] > 0)
            send_hit(hearing, hop, hit, outbox);
        heard->pulses[hit] = last_hit_pulse(&hearing->last_hits[hit], hit, hop, hop->now);
    }
}

static void hearing_stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct hearing *hearing = self;
    const struct heard *heard = &hop->heard;
    OUTBOX_SEND(outbox, SENT_AUDIO_ACTIVE, frame, heard->active);
    OUTBOX_SEND(outbox, SENT_AUDIO_LEVEL, frame, heard->level);
    OUTBOX_SEND(outbox, SENT_AUDIO_ENERGY, frame, heard->energy);
    OUTBOX_SEND(outbox, SENT_AUDIO_INTENSITY, frame, heard->intensity);
    OUTBOX_SEND(outbox, SENT_AUDIO_BUILD, frame, heard->build);
    OUTBOX_SEND(outbox, SENT_AUDIO_MUSIC, frame, heard->music);
    OUTBOX_SEND(outbox, SENT_AUDIO_BRIGHTNESS, frame, heard->brightness);
    for (int band = 0; band < BAND_COUNT; band++)
        OUTBOX_SEND(outbox, SENT_AUDIO_BAND_SUB + band, frame, heard->bands[band]);
    for (int hit = 0; hit < HIT_COUNT; hit++)
        OUTBOX_SEND(outbox, SENT_AUDIO_PULSE_ONSET + hit, frame,
                    last_hit_pulse(&hearing->last_hits[hit], hit, hop, frame));

    struct event spectrum = {.sent = SENT_AUDIO_SPECTRUM, .frame = frame};
    memcpy(spectrum.numbers, heard->spectrum, sizeof heard->spectrum);
    outbox_emit(outbox, &spectrum);

    struct event chroma = {.sent = SENT_AUDIO_CHROMA, .frame = frame};
    memcpy(chroma.numbers, heard->chroma, sizeof heard->chroma);
    outbox_emit(outbox, &chroma);
    OUTBOX_SEND(outbox, SENT_AUDIO_KEY, frame, heard->key.tonic, heard->key.minor,
                heard->key.confidence);
}

static void hearing_save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct hearing *hearing = self;
    analyser_save(hearing->analyser, &hop->heard, archive);
    if (hearing->options.in_room)
        room_save(hearing->room, archive);
}

static void hearing_load(void *self, struct hop *hop, const struct archive *archive,
                         struct outbox *outbox)
{
    (void)outbox;
    struct hearing *hearing = self;
    analyser_load(hearing->analyser, &hop->heard, archive);
    if (hearing->options.in_room)
        room_load(hearing->room, archive);
}

const struct part hearing_part = {.bytes = sizeof(struct hearing),
                                  .create = hearing_create,
                                  .destroy = hearing_destroy,
                                  .refresh_on = {"/audio", "/clock"},
                                  .refresh = hearing_refresh,
                                  .handle_command = hearing_handle_command,
                                  .step = hearing_step,
                                  .stream = hearing_stream,
                                  .save = hearing_save,
                                  .load = hearing_load};
