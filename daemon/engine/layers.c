/* Chooses the layer. The tween to it, with some of the intensity, gives the rise, from which
 * height.c makes the height scale. */
#include "engine/height.h"
#include "engine/part.h"
#include "engine/tween.h"

/* A shorter silence is a rest in the music, and leaves the land standing. */
#define REST_MAX_S 2.0

/* Energy and intensity are averages, and lag a drop. For this long they are taken to be full. */
#define DROP_S 8.0
#define INTENSITY_DROP_S 4.0

/* The share of the rise that follows the intensity between changes of layer. */
#define DRIVE_SHARE 0.4f
/* The share of /layer/tween that a drop takes. */
#define DROP_TWEEN_SHARE 0.1
/* A build lifts the drive to this, and leaves the top layer to the drop. */
#define BUILD_DRIVE 0.8f
#define LEAST_BUILD 0.2f
/* What the drive takes in from each hop: it follows in about half a second. */
#define DRIVE_SMOOTHING (2.0f / HOPS_PER_SECOND)

/* The way to one layer. */
struct climb {
    int layer;
    float from_rise, to_rise;
    struct tween tween;
};

struct layers {
    struct climb climb;
    struct climb next; /* decided for a bar line that has yet to play, if `waiting` */
    bool waiting, has_climbed;
    bool untold; /* the world began above layer 0, and clients have yet to hear so */
    int64_t quiet_frames, drop_frames_left;
    float drive;   /* the intensity, with builds and drops */
    bool drop_due; /* a drop has yet to take the top layer */

    float drive_share; /* of the rise, as far as it has slewed */
    struct height height;
};

static enum LAYER_SOURCE source_of(const struct hop *hop)
{
    return settings_integer(hop->settings, PARAM_LAYER_SOURCE);
}

/* Intensity uses the whole range. Otherwise the first step is the largest, so that any music at all
 * raises real mountains. */
static float rise_of_layer(const struct hop *hop, int layer, int count)
{
    const float share = (float)layer / (float)(count - 1);
    return source_of(hop) == LAYER_SOURCE_INTENSITY ? share : sqrtf(share);
}

static const struct climb *climb_at(const struct layers *layers, int64_t frame)
{
    const bool begun = layers->waiting && frame >= layers->next.tween.start_frame;
    return begun ? &layers->next : &layers->climb;
}

static float tweened_rise(const struct layers *layers, int64_t frame)
{
    const struct climb *climb = climb_at(layers, frame);
    const float share = tween_share(&climb->tween, frame);
    return share < 1 ? lerp(climb->from_rise, climb->to_rise, share) : climb->to_rise;
}

static int layer_of_energy(const struct settings *settings, float energy, int count)
{
    const struct range range =
        settings_range(settings, PARAM_LAYER_ENERGY_MIN, PARAM_LAYER_ENERGY_MAX);
    if (energy < range.low)
        return 0;
    if (energy >= range.high)
        return count - 1;
    return 1 + (int)((energy - range.low) / (range.high - range.low) * (float)(count - 2));
}

/* The gap before a drop is no rest, however long it is. To intensity, talk is one. */
static bool is_silent(const struct layers *layers, const struct hop *hop)
{
    if (source_of(hop) == LAYER_SOURCE_INTENSITY && hop->heard.build > LEAST_BUILD)
        return false;
    if (source_of(hop) == LAYER_SOURCE_INTENSITY && hop->heard.no_music)
        return true;
    return layers->quiet_frames >= hop_frames(hop, REST_MAX_S);
}

static bool must_stay(const struct layers *layers, const struct hop *hop, int layer)
{
    const double stay_s = settings_number(hop->settings, PARAM_LAYER_STAY);
    return layers->has_climbed && abs(layer - layers->climb.layer) == 1 &&
           hop->until - layers->climb.tween.start_frame < hop_frames(hop, stay_s);
}

static int wanted_layer(const struct layers *layers, const struct hop *hop, int count)
{
    const struct settings *settings = hop->settings;
    const enum LAYER_SOURCE source = source_of(hop);
    if (source == LAYER_SOURCE_MANUAL)
        return MIN(settings_integer(settings, PARAM_LAYER_MANUAL), count - 1);
    if (is_silent(layers, hop))
        return 0;
    if (layers->drop_frames_left > 0)
        return count - 1;
    const float energy = source == LAYER_SOURCE_INTENSITY ? layers->drive : hop->heard.energy;
    const float hysteresis = settings_number(settings, PARAM_LAYER_HYSTERESIS);
    const int least = layer_of_energy(settings, energy, count);
    const int most = layer_of_energy(settings, energy + hysteresis, count);
    const int layer = CLAMP(layers->climb.layer, least, most);
    if (source == LAYER_SOURCE_INTENSITY && must_stay(layers, hop, layer))
        return layers->climb.layer;
    return layer;
}

static double tween_s(const struct hop *hop)
{
    const double length = settings_number(hop->settings, PARAM_LAYER_TWEEN);
    if (settings_integer(hop->settings, PARAM_LAYER_TWEEN_UNIT) == LAYER_TWEEN_UNIT_SECONDS)
        return length;
    const float bpm = hop->beats.bpm;
    return length * 60 / (bpm > 0 ? bpm : settings_number(hop->settings, PARAM_CLOCK_BPM));
}

static void announce(struct outbox *outbox, int layer, int64_t frame, enum event_timing timing)
{
    outbox_emit(outbox, &(struct event){.sent = SENT_LAYER_CHANGE,
                                        .frame = frame,
                                        .timing = timing,
                                        .numbers = {(float)layer}});
}

static bool waits_for_bar(const struct hop *hop)
{
    return hop->beats.running && settings_integer(hop->settings, PARAM_LAYER_ON_BAR) &&
           source_of(hop) != LAYER_SOURCE_MANUAL;
}

static const struct beat *bar_line(const struct beats *beats)
{
    for (int i = 0; i < beats->count; i++)
        if (beats->list[i].in_bar == 1)
            return &beats->list[i];
    return NULL;
}

static void choose_layer(struct layers *layers, const struct hop *hop, struct outbox *outbox)
{
    const struct beat *bar = bar_line(&hop->beats);
    const bool dropping = layers->drop_due;
    const bool on_bar = waits_for_bar(hop) && !dropping;
    layers->drop_due = false;
    if (on_bar && !bar)
        return;
    const int count = settings_integer(hop->settings, PARAM_LAYER_COUNT);
    const int layer = wanted_layer(layers, hop, count);
    const float rise = rise_of_layer(hop, layer, count);
    if (layer == layers->climb.layer && rise == layers->climb.to_rise && !dropping)
        return;

    const int64_t frame = on_bar ? MAX(bar->frame, hop->now) : hop->now;
    const double seconds = tween_s(hop) * (dropping ? DROP_TWEEN_SHARE : 1);
    layers->next = (struct climb){.layer = layer,
                                  .from_rise = tweened_rise(layers, frame),
                                  .to_rise = rise,
                                  .tween = tween_from(hop, frame, seconds)};
    layers->waiting = true;
    if (layer != layers->climb.layer)
        announce(outbox, layer, frame, frame > hop->now ? TIMING_ON_BEAT : TIMING_DUE);
}

static float drive_share_goal(const struct hop *hop)
{
    return source_of(hop) == LAYER_SOURCE_INTENSITY ? DRIVE_SHARE : 0;
}

static float rise_at(const struct layers *layers, int64_t frame)
{
    return crossfade(tweened_rise(layers, frame), layers->drive, layers->drive_share);
}

/* The layer is that of the span being decided, so that a pool's clip can start with its layer;
 * height and rise are those of `now`. */
static void publish(struct layers *layers, struct hop *hop)
{
    const float rise = rise_at(layers, hop->now);

    hop->relief =
        (struct relief){.layer = layers->waiting ? layers->next.layer : layers->climb.layer,
                        .height = height_update(&layers->height, hop, rise),
                        .rise = rise};
}

/* A world that starts with its layer set by hand stands there from the first frame. */
static bool create(void *self, struct hop *hop)
{
    struct layers *layers = self;
    const int count = settings_integer(hop->settings, PARAM_LAYER_COUNT);
    layers->quiet_frames = hop_frames(hop, REST_MAX_S);
    layers->climb.layer = wanted_layer(layers, hop, count);
    layers->climb.to_rise = rise_of_layer(hop, layers->climb.layer, count);
    layers->untold = layers->climb.layer > 0;
    layers->drive_share = drive_share_goal(hop);
    height_init(&layers->height, hop->settings, layers->climb.to_rise);
    publish(layers, hop);
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct layers *layers = self;
    if (layers->untold)
        announce(outbox, layers->climb.layer, hop->now, TIMING_DUE);
    layers->untold = false;
}

static void time_rests_and_drops(struct layers *layers, const struct hop *hop)
{
    const int64_t quiet_frames = hop->heard.active ? 0 : layers->quiet_frames + hop->hop_frames;
    layers->quiet_frames = MIN(quiet_frames, hop_frames(hop, REST_MAX_S));
    layers->drop_frames_left = MAX(layers->drop_frames_left - hop->hop_frames, 0);
    if (hop->heard.hits[HIT_DROP] == 0)
        return;
    layers->drop_due = source_of(hop) == LAYER_SOURCE_INTENSITY;
    layers->drop_frames_left = hop_frames(hop, layers->drop_due ? INTENSITY_DROP_S : DROP_S);
}

static void follow_intensity(struct layers *layers, const struct hop *hop)
{
    const struct heard *heard = &hop->heard;
    if (is_silent(layers, hop)) {
        layers->drive = MAX(layers->drive - DRIVE_SMOOTHING / 2, 0);
        return;
    }
    if (layers->drop_frames_left > 0) {
        layers->drive = slew(layers->drive, 1);
        return;
    }
    float goal = heard->intensity;
    if (heard->build > LEAST_BUILD) {
        goal = CLAMP(goal, heard->build * BUILD_DRIVE, BUILD_DRIVE);
        goal = MAX(goal, layers->drive);
    }
    const bool arrived = fabsf(goal - layers->drive) < 1e-4f;
    layers->drive = arrived ? goal : lerp(layers->drive, goal, DRIVE_SMOOTHING);
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct layers *layers = self;
    time_rests_and_drops(layers, hop);
    follow_intensity(layers, hop);
    if (hop->beats.withdrawn && layers->next.tween.start_frame >= hop->beats.withdrawn_from)
        layers->waiting = false;
    if (!layers->waiting)
        choose_layer(layers, hop, outbox);
    if (layers->waiting && layers->next.tween.start_frame <= hop->now) {
        layers->climb = layers->next;
        layers->waiting = false;
        layers->has_climbed = true;
    }
    layers->drive_share = slew(layers->drive_share, drive_share_goal(hop));
    height_move_faders(&layers->height, hop->settings);
    publish(layers, hop);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct layers *layers = self;
    const float rise = rise_at(layers, frame);
    OUTBOX_SEND(outbox, SENT_TERRAIN_HEIGHT, frame, height_of_rise(&layers->height, hop, rise));
    OUTBOX_SEND(outbox, SENT_LAYER_CURRENT, frame, (float)climb_at(layers, frame)->layer);
    OUTBOX_SEND(outbox, SENT_LAYER_RISE, frame, rise);
}

static void save_climb(const struct climb *climb, const char *key, struct archive *archive)
{
    archive_begin(archive, key);
    archive_put_number(archive, climb->layer);
    archive_put_number(archive, climb->from_rise);
    archive_put_number(archive, climb->to_rise);
    tween_save(&climb->tween, archive);
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct layers *layers = self;
    save_climb(&layers->climb, "layer", archive);
    if (layers->waiting)
        save_climb(&layers->next, "nextlayer", archive);
    archive_begin(archive, "height");
    archive_put_number(archive, (double)layers->quiet_frames / hop->rate_hz);
    archive_put_number(archive, (double)layers->drop_frames_left / hop->rate_hz);
    height_save(&layers->height, archive);
    archive_put_number(archive, layers->drive_share);
    archive_put_number(archive, layers->drive);
    archive_put_number(archive, layers->has_climbed);
    archive_put_number(archive, layers->drop_due);
}

static bool load_climb(struct climb *climb, const char *key, const struct archive *archive)
{
    struct record record = {archive};
    const bool found = record_next(&record, key);
    const float top = parameter_of_slot(PARAM_LAYER_COUNT)->max - 1;
    climb->layer = (int)record_number(&record, 0, top, 0);
    climb->from_rise = (float)record_number(&record, 0, 1, 0);
    climb->to_rise = (float)record_number(&record, 0, 1, 0);
    tween_load(&climb->tween, &record);
    return found;
}

static void load_height_record(struct layers *layers, const struct hop *hop,
                               const struct archive *archive)
{

    struct record record = {archive};
    record_next(&record, "height");
    layers->quiet_frames = hop_frames(hop, record_number(&record, 0, REST_MAX_S, 0));
    layers->drop_frames_left = hop_frames(hop, record_number(&record, 0, DROP_S, 0));
    height_load(&layers->height, hop->settings, &record);
    layers->drive_share = (float)record_number(&record, 0, 1, drive_share_goal(hop));
    layers->drive = (float)record_number(&record, 0, 1, 0);
    layers->has_climbed = record_number(&record, 0, 1, 0) > 0;
    layers->drop_due = record_number(&record, 0, 1, 0) > 0;
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct layers *layers = self;
    /* A change that is on its way to clients cannot be called back, so ours follow it. */
    const int told = hop->relief.layer;
    const int64_t frame = layers->waiting ? layers->next.tween.start_frame : hop->now;

    load_climb(&layers->climb, "layer", archive);
    layers->waiting = load_climb(&layers->next, "nextlayer", archive);
    if (layers->climb.layer != told)
        announce(outbox, layers->climb.layer, frame, TIMING_DUE);
    if (layers->waiting) {
        struct tween *tween = &layers->next.tween;
        tween->start_frame = CLAMP(tween->start_frame, frame, MAX(frame, hop->from));
        if (layers->next.layer != layers->climb.layer)
            announce(outbox, layers->next.layer, tween->start_frame, TIMING_ON_BEAT);
    }
    load_height_record(layers, hop, archive);
    publish(layers, hop);
}

const struct part layers_part = {.bytes = sizeof(struct layers),
                                 .create = create,
                                 .refresh = refresh,
                                 .step = step,
                                 .stream = stream,
                                 .save = save,
                                 .load = load};
