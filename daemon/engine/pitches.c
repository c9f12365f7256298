/* Follows and sends the pitch of the main input and of each named one, while something takes it. */
#include "analysis/pitch.h"
#include "engine/clean_input.h"
#include "engine/input_use.h"
#include "engine/part.h"

struct followed_pitch {
    char name[NAME_SIZE]; /* "" for the main input */
    bool is_heard_by_world;
    enum input_use use;
    struct pitch pitch;
};

struct pitches {
    struct pitch_detector *detector;
    struct followed_pitch main, members[INPUTS_MAX];
};

static bool create(void *self, struct hop *hop)
{
    struct pitches *pitches = self;
    pitches->detector = pitch_detector_new(hop->rate_hz, hop->hop_frames);
    return pitches->detector != NULL;
}

static void destroy(void *self)
{
    struct pitches *pitches = self;
    pitch_detector_free(pitches->detector);
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct pitches *pitches = self;
    pitches->main.is_heard_by_world = input_pitch_is_heard_by_world(hop, "");
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct followed_pitch *followed = &pitches->members[member];
        const char *name = hop->settings->names[SCOPE_INPUT][member];
        if (strcmp(followed->name, name) != 0)
            followed->use = USED_BY_NOBODY;
        memcpy(followed->name, name, NAME_SIZE);
        followed->is_heard_by_world = *name && input_pitch_is_heard_by_world(hop, name);
    }
}

/* Returns whether the pitch is used in this hop. */
static bool follow_use(struct followed_pitch *followed, const struct hop *hop, bool is_taken)
{
    if (input_use_update(&followed->use, followed->is_heard_by_world, is_taken))
        pitch_init(&followed->pitch, hop->rate_hz, hop->hop_frames);
    return followed->use != USED_BY_NOBODY;
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct pitches *pitches = self;
    const struct settings *settings = hop->settings;
    if (follow_use(&pitches->main, hop, hop->demand.taken[SENT_AUDIO_PITCH])) {
        const struct listen_options options = {
            .channel = settings_integer(settings, PARAM_AUDIO_CHANNEL),
            .gate_db = settings_number(settings, PARAM_AUDIO_GATE_DB)};
        pitch_step(&pitches->main.pitch, pitches->detector, hop->input, &options);
    }
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct followed_pitch *followed = &pitches->members[member];
        if (!*followed->name || !follow_use(followed, hop, hop->demand.input_pitches[member]))
            continue;
        const struct listen_options options = {
            .channel = settings_integer(settings, PARAM_INPUT_CHANNEL + member),
            .gate_db = settings_number(settings, PARAM_INPUT_GATE_DB + member)};
        struct clean_hop clean;
        clean_named_input(&clean, hop, member);
        pitch_step(&followed->pitch, pitches->detector, clean.channels, &options);
    }
}

static void send_pitch(const struct followed_pitch *followed, enum sent_id sent, int64_t frame,
                       struct outbox *outbox)
{
    if (followed->use == USED_BY_NOBODY || !outbox_wants(outbox, sent))
        return;
    struct event event = {.sent = sent,
                          .frame = frame,
                          .numbers = {followed->pitch.note, followed->pitch.confidence}};
    memcpy(event.name, followed->name, NAME_SIZE);
    outbox_emit(outbox, &event);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)hop;
    const struct pitches *pitches = self;
    send_pitch(&pitches->main, SENT_AUDIO_PITCH, frame, outbox);
    for (int member = 0; member < INPUTS_MAX; member++)
        send_pitch(&pitches->members[member], SENT_INPUT_PITCH, frame, outbox);
}

const struct part pitches_part = {.bytes = sizeof(struct pitches),
                                  .create = create,
                                  .destroy = destroy,
                                  .refresh = refresh,
                                  .step = step,
                                  .stream = stream};
