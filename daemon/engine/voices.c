#include "engine/voices.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "terrain/land.h"

enum {
    /* A moving voice is cued a little more often than its move lasts, so that it never rests. */
    MOVE_INTERVAL_MS = 20,
    /* An entry stays taken this long after its end, while the mixer's filters ring out. */
    TAIL_MS = 10,
    /* The soonest after `now` at which a render's mixer is sure to get a cue in time. */
    CANCEL_DELAY_MS = 14,
    /* A camera that goes further in one hop has jumped, and takes its sounds along, unless it has
     * only gone from one place on the island to another. */
    JUMP_M = 20,
    /* Places are clamped here, far beyond hearing. */
    DISTANCE_MAX_M = 1000000,
};

/* A move of less than this share of the distance, about half a degree, cannot be heard. */
static const float audible_move = 0.01f;

struct voice_entry {
    uint32_t serial;
    bool taken;
    int64_t start_frame, end_frame, next_move_frame;
    struct source source;
    int64_t source_frame; /* when the source was at its place */
    double travel_m[3];   /* the table's, when the voice was cued */
    float cued_place[3];
};

struct voices {
    struct voice_entry entries[VOICE_SLOTS];
    int count_used; /* no entry from here on is taken */
    int64_t last_frame;
    double camera_m[3], chunk_m;
    bool on_island;
    double travel_m[3]; /* all the camera's movement but its jumps */
    float heading_degrees, heading_sine, heading_cosine;
};

struct voices *voices_new(void)
{
    struct voices *voices = calloc(1, sizeof *voices);
    if (voices)
        voices->heading_cosine = 1;
    return voices;
}

void voices_free(struct voices *voices)
{
    free(voices);
}

static int64_t frames_of_ms(const struct hop *hop, int ms)
{
    return (int64_t)hop->rate_hz * ms / 1000;
}

/* A new /terrain/size scales the camera's place with the land, which is no movement over it. */
static void follow_size(struct voices *voices, double chunk_m)
{
    if (voices->chunk_m > 0 && chunk_m != voices->chunk_m) {
        voices->camera_m[0] *= chunk_m / voices->chunk_m;
        voices->camera_m[2] *= chunk_m / voices->chunk_m;
    }
    voices->chunk_m = chunk_m;
}

static void follow_camera(struct voices *voices, const struct hop *hop)
{
    const struct camera_pose *camera = &hop->camera;
    follow_size(voices, settings_number(hop->settings, PARAM_TERRAIN_SIZE));
    const double position[3] = {camera->x_m, camera->y_m, camera->z_m};
    double step[3], squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = position[axis] - voices->camera_m[axis];
        squared += step[axis] * step[axis];
        voices->camera_m[axis] = position[axis];
    }
    const bool on_island = camera->land && camera->land->ground.shape == TERRAIN_SHAPE_ISLAND;
    const bool travelled = squared < JUMP_M * JUMP_M || (on_island && voices->on_island);
    voices->on_island = on_island;
    for (int axis = 0; axis < 3 && travelled; axis++)
        voices->travel_m[axis] += step[axis];

    if (camera->heading_degrees != voices->heading_degrees && isfinite(camera->heading_degrees)) {
        voices->heading_degrees = camera->heading_degrees;
        voices->heading_sine = sinf(camera->heading_degrees * RADIANS_PER_DEGREE);
        voices->heading_cosine = cosf(camera->heading_degrees * RADIANS_PER_DEGREE);
    }
}

/* Where the voice is at a frame, from the camera along the world's axes. */
static void locate_in_world(const struct voices *voices, const struct voice_entry *entry,
                            int64_t frame, int rate_hz, float world[3])
{
    const struct source *source = &entry->source;
    if (source->rest_frame)
        frame = MIN(frame, source->rest_frame);
    const double seconds = (double)MAX(frame - entry->source_frame, 0) / rate_hz;
    for (int axis = 0; axis < 3; axis++) {
        double metres = source->place[axis] + source->velocity[axis] * seconds;
        if (source->grounded)
            metres -= voices->travel_m[axis] - entry->travel_m[axis];
        world[axis] = isnan(metres) ? 0 : (float)CLAMP(metres, -DISTANCE_MAX_M, DISTANCE_MAX_M);
    }
}

/* Where the listener has the voice at a frame: right, up, ahead. */
static void locate(const struct voices *voices, const struct voice_entry *entry, int64_t frame,
                   int rate_hz, float place[3])
{
    float world[3];
    locate_in_world(voices, entry, frame, rate_hz, world);
    place[0] = world[0] * voices->heading_cosine - world[2] * voices->heading_sine;
    place[1] = world[1];
    place[2] = world[0] * voices->heading_sine + world[2] * voices->heading_cosine;
}

/* An entry whose sound will be over before `frame` serves as well as a free one. */
static int find_free_index(const struct voices *voices, const struct hop *hop, int64_t frame)
{
    for (int index = 0; index < VOICE_SLOTS; index++)
        if (!voices->entries[index].taken)
            return index;
    const int64_t over_by = MIN(frame, hop->from) - frames_of_ms(hop, TAIL_MS);
    for (int index = 0; index < VOICE_SLOTS; index++)
        if (voices->entries[index].end_frame <= over_by)
            return index;
    return -1;
}

bool voices_start(struct outbox *outbox, const struct hop *hop, const struct cue *start,
                  const struct source *source, int64_t end_frame, struct voice_id *id)
{
    struct voices *voices = outbox->voices;
    assert(start->kind == CUE_CLIP || start->kind == CUE_SONG);
    const int index = find_free_index(voices, hop, start->frame);
    if (index < 0) {
        atomic_fetch_add_explicit(&outbox->engine_stats->voices_dropped, 1, memory_order_relaxed);
        return false;
    }
    follow_camera(voices, hop);
    struct voice_entry *entry = &voices->entries[index];
    *entry = (struct voice_entry){.serial = entry->serial % UINT32_MAX + 1,
                                  .taken = true,
                                  .start_frame = start->frame,
                                  .end_frame = end_frame,
                                  .next_move_frame = start->frame,
                                  .source = *source,
                                  .source_frame = start->frame};
    memcpy(entry->travel_m, voices->travel_m, sizeof entry->travel_m);
    locate(voices, entry, start->frame, hop->rate_hz, entry->cued_place);
    voices->count_used = MAX(voices->count_used, index + 1);
    /* A stop never lowers this: it may reach the mixer late, and the clip is read until it does. */
    voices->last_frame = MAX(voices->last_frame, end_frame + frames_of_ms(hop, TAIL_MS));

    struct cue cue = *start;
    cue.voice_index = index;
    cue.serial = entry->serial;
    cue.end_frame = end_frame;
    memcpy(cue.place, entry->cued_place, sizeof cue.place);
    outbox_cue(outbox, &cue);
    if (id)
        *id = (struct voice_id){index, entry->serial};
    return true;
}

/* The voice's entry, or NULL if it has ended by that frame. */
static struct voice_entry *entry_of(struct voices *voices, struct voice_id id, int64_t frame)
{
    if (id.index < 0 || id.index >= VOICE_SLOTS)
        return NULL;
    struct voice_entry *entry = &voices->entries[id.index];
    return entry->taken && entry->serial == id.serial && frame < entry->end_frame ? entry : NULL;
}

static struct cue cue_about(struct voice_id id, enum cue_kind kind, int64_t frame)
{
    return (struct cue){.frame = frame, .kind = kind, .voice_index = id.index, .serial = id.serial};
}

void voices_sing(struct outbox *outbox, struct voice_id id, int64_t frame,
                 const struct syllable *syllable)
{
    if (!entry_of(outbox->voices, id, frame))
        return;
    struct cue cue = cue_about(id, CUE_SYLLABLE, frame);
    cue.syllable = *syllable;
    outbox_cue(outbox, &cue);
}

/* The cue has its kind and its value. It is due at `frame`, or when the voice starts. */
static void cue_change(struct outbox *outbox, struct voice_id id, int64_t frame, struct cue cue)
{
    const struct voice_entry *entry = entry_of(outbox->voices, id, frame);
    if (!entry)
        return;
    cue.frame = MAX(frame, entry->start_frame);
    cue.voice_index = id.index;
    cue.serial = id.serial;
    outbox_cue(outbox, &cue);
}

void voices_set_gain(struct outbox *outbox, struct voice_id id, int64_t frame, float gain)
{
    cue_change(outbox, id, frame, (struct cue){.kind = CUE_GAIN, .gain = gain});
}

void voices_set_lowpass(struct outbox *outbox, struct voice_id id, int64_t frame, float corner_hz)
{
    cue_change(outbox, id, frame, (struct cue){.kind = CUE_LOWPASS, .clip.lowpass_hz = corner_hz});
}

void voices_set_send(struct outbox *outbox, struct voice_id id, int64_t frame, float send)
{
    cue_change(outbox, id, frame, (struct cue){.kind = CUE_SEND, .send = send});
}

void voices_set_strength(struct outbox *outbox, struct voice_id id, int64_t frame, float strength)
{
    cue_change(outbox, id, frame, (struct cue){.kind = CUE_STRENGTH, .clip.strength = strength});
}

void voices_set_speed(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                      double speed, int64_t end_frame)
{
    struct voices *voices = outbox->voices;
    struct voice_entry *entry = entry_of(voices, id, hop->from);
    if (!entry)
        return;
    struct cue cue = cue_about(id, CUE_SPEED, MAX(hop->from, entry->start_frame));
    cue.clip.speed = speed;
    cue.end_frame = entry->end_frame = end_frame;
    outbox_cue(outbox, &cue);
    voices->last_frame = MAX(voices->last_frame, end_frame + frames_of_ms(hop, TAIL_MS));
}

void voices_set_source(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                       const struct source *source)
{
    struct voice_entry *entry = entry_of(outbox->voices, id, hop->from);
    if (!entry)
        return;
    follow_camera(outbox->voices, hop);
    entry->source = *source;
    memcpy(entry->travel_m, outbox->voices->travel_m, sizeof entry->travel_m);
}

void voices_move(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                 const struct source *goal, int64_t frames)
{
    struct voice_entry *entry = entry_of(outbox->voices, id, hop->from);
    if (!entry)
        return;
    struct source source = *goal;
    if (frames > 0) {
        locate_in_world(outbox->voices, entry, hop->from, hop->rate_hz, source.place);
        const float seconds = (float)frames / (float)hop->rate_hz;
        for (int axis = 0; axis < 3; axis++)
            source.velocity[axis] = (goal->place[axis] - source.place[axis]) / seconds;
        source.rest_frame = hop->from + frames;
    }
    voices_set_source(outbox, hop, id, &source);
    entry->source_frame = hop->from;
}

void voices_stop(struct outbox *outbox, struct voice_id id, int64_t frame, int32_t fade_frames)
{
    struct voice_entry *entry = entry_of(outbox->voices, id, frame);
    if (!entry)
        return;
    const bool unheard = frame <= entry->start_frame;
    struct cue cue = cue_about(id, unheard ? CUE_CANCEL : CUE_STOP, frame);
    cue.fade_frames = fade_frames;
    outbox_cue(outbox, &cue);
    entry->end_frame = MIN(entry->end_frame, unheard ? entry->start_frame : frame + fade_frames);
}

void voices_cancel(struct outbox *outbox, const struct hop *hop, struct voice_id id)
{
    const int64_t frame = hop->now + frames_of_ms(hop, CANCEL_DELAY_MS);
    struct voice_entry *entry = entry_of(outbox->voices, id, frame);
    if (!entry)
        return;
    const struct cue cue = cue_about(id, CUE_CANCEL, frame);
    outbox_cue(outbox, &cue);
    const int64_t silent_from = frame + frames_of_ms(hop, CUE_SHORT_FADE_MS);
    entry->end_frame = MIN(entry->end_frame, MAX(silent_from, entry->start_frame));
}

/* Sends the voice towards where its source will be when the move ends. */
static void cue_move(struct outbox *outbox, const struct hop *hop, int index)
{
    struct voice_entry *entry = &outbox->voices->entries[index];
    float place[3], moved = 0, distance = 0;
    locate(outbox->voices, entry, hop->from + frames_of_ms(hop, CUE_RAMP_MS), hop->rate_hz, place);
    for (int axis = 0; axis < 3; axis++) {
        const float step = place[axis] - entry->cued_place[axis];
        moved += step * step;
        distance += place[axis] * place[axis];
    }
    entry->next_move_frame = hop->from + frames_of_ms(hop, MOVE_INTERVAL_MS);
    if (moved <= audible_move * audible_move * MAX(distance, 1))
        return;
    struct cue cue = cue_about((struct voice_id){index, entry->serial}, CUE_MOVE, hop->from);
    memcpy(cue.place, place, sizeof place);
    memcpy(entry->cued_place, place, sizeof place);
    outbox_cue(outbox, &cue);
}

void voices_step(struct outbox *outbox, const struct hop *hop)
{
    struct voices *voices = outbox->voices;
    const int64_t over_by = hop->now - frames_of_ms(hop, TAIL_MS);
    uint32_t sounding = 0;
    follow_camera(voices, hop);
    for (int index = 0; index < voices->count_used; index++) {
        struct voice_entry *entry = &voices->entries[index];
        entry->taken = entry->taken && entry->end_frame > over_by;
        if (!entry->taken)
            continue;
        if (entry->start_frame <= hop->now && hop->now < entry->end_frame)
            sounding++;
        if (entry->next_move_frame <= hop->from && hop->from < entry->end_frame)
            cue_move(outbox, hop, index);
    }
    while (voices->count_used && !voices->entries[voices->count_used - 1].taken)
        voices->count_used--;
    atomic_store_explicit(&outbox->engine_stats->voices_sounding, sounding, memory_order_relaxed);
}

int64_t voices_last_frame(const struct voices *voices)
{
    return voices->last_frame;
}
