#include "engine/spawns/spheres.h"

enum {
    STREAMED_SLOTS = 16,
    /* Ids are handed out in runs. There are more runs than indices, so one is always unused. */
    ID_RUN = COUNTER_WRAP / SPHERES_MAX / 2,
    /* Loaded spheres are all checked for touching, unless they are very many and tangled.
     */
    LOAD_EFFORT_MAX = 150000,
};

static bool run_is_in_use(const struct broad_phase *broad_phase, int run)
{
    for (int index = -1; broad_phase_next(broad_phase, &index);)
        if (broad_phase->ids[index] / ID_RUN == run)
            return true;
    return false;
}

/* From 1. After the counter wraps, it steps over the ids of any sphere that has lived so long. */
static int next_id(struct spheres *spheres)
{
    int id = (spheres->last_id + 1) % COUNTER_WRAP;
    while (id % ID_RUN == 0 && run_is_in_use(&spheres->broad_phase, id / ID_RUN))
        id = (id + ID_RUN) % COUNTER_WRAP;
    spheres->last_id = MAX(id, 1);
    return spheres->last_id;
}

/* Rounded down, so that no client keeps a sphere past the time for which it was checked. */
static float seconds_left(const struct broad_phase *broad_phase, const struct sphere *sphere,
                          int64_t frame)
{
    const double exact = (double)(sphere->end_frame - frame) * broad_phase->frame_s;
    const float seconds = (float)exact;
    return seconds > exact * (1 + 1e-12) ? nextafterf(seconds, 0) : seconds;
}

static struct event event_with_place(const struct broad_phase *broad_phase, int index,
                                     enum sent_id sent, int64_t frame)
{
    struct event event = {
        .sent = sent, .frame = frame, .numbers = {(float)broad_phase->ids[index]}};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        event.numbers[1 + axis] = (float)sphere_coordinate(&broad_phase->spheres[index], axis,
                                                           frame, broad_phase->frame_s);
    return event;
}

static enum event_timing timing_at(const struct sphere *sphere, int64_t frame)
{
    return sphere->on_beat && frame == sphere->birth_frame ? TIMING_ON_BEAT : TIMING_DUE;
}

static void announce(const struct spheres *spheres, int index, int64_t frame, struct outbox *outbox)
{
    const struct broad_phase *broad_phase = &spheres->broad_phase;
    const struct sphere *sphere = &broad_phase->spheres[index];
    struct event event = event_with_place(broad_phase, index, SENT_SPAWN_NEW, frame);
    event.timing = timing_at(sphere, frame);
    event.numbers[4] = sphere->radius_m;
    event.numbers[8] = seconds_left(broad_phase, sphere, frame);
    for (int i = 0; i < 3; i++) {
        event.numbers[5 + i] = sphere->velocity[i];
        event.numbers[9 + i] = spheres->is_black ? 0 : sphere->colour[i];
    }
    outbox_emit(outbox, &event);
}

static void announce_end(const struct broad_phase *broad_phase, int index, int64_t frame,
                         struct outbox *outbox)
{
    if (broad_phase->spheres[index].hit) {
        const struct event hit = event_with_place(broad_phase, index, SENT_SPAWN_HIT, frame);
        outbox_emit(outbox, &hit);
    }
    OUTBOX_SEND(outbox, SENT_SPAWN_END, frame, (float)broad_phase->ids[index]);
}

static void insert_sphere(struct spheres *spheres, int index, int id, const struct sphere *sphere)
{
    broad_phase_add(&spheres->broad_phase, index, id, sphere);
    spheres->next_end = MIN(spheres->next_end, sphere->end_frame);
    spheres->all_ending = false;
}

void spheres_add(struct spheres *spheres, const struct sphere *sphere, struct outbox *outbox)
{
    const int id = next_id(spheres), index = broad_phase_free_index(&spheres->broad_phase);
    insert_sphere(spheres, index, id, sphere);
    announce(spheres, index, sphere->birth_frame, outbox);
}

static void cut_short(struct spheres *spheres, struct sphere *sphere, int64_t frame)
{
    frame = MAX(frame, spheres->loaded_frame);
    sphere->end_frame = CLAMP(frame, sphere->birth_frame, sphere->end_frame);
    spheres->next_end = MIN(spheres->next_end, sphere->end_frame);
}

bool spheres_hit(struct spheres *spheres, int id, int64_t frame)
{
    const int index = id > 0 ? broad_phase_find(&spheres->broad_phase, id) : -1;
    if (index < 0)
        return false;
    struct sphere *sphere = &spheres->broad_phase.spheres[index];
    if (sphere->end_sent || sphere->hit)
        return false;
    sphere->hit = true;
    cut_short(spheres, sphere, frame);
    return true;
}

void spheres_end_all(struct spheres *spheres, int64_t frame)
{
    if (spheres->all_ending)
        return;
    spheres->all_ending = true;
    for (int index = -1; broad_phase_next(&spheres->broad_phase, &index);)
        if (!spheres->broad_phase.spheres[index].end_sent)
            cut_short(spheres, &spheres->broad_phase.spheres[index], frame);
}

void spheres_withdraw(struct spheres *spheres, int64_t frame)
{
    struct broad_phase *broad_phase = &spheres->broad_phase;
    for (int index = -1; broad_phase_next(broad_phase, &index);)
        if (broad_phase->spheres[index].on_beat && broad_phase->spheres[index].birth_frame >= frame)
            broad_phase_remove(broad_phase, index);
}

void spheres_retire(struct spheres *spheres, const struct hop *hop, struct outbox *outbox)
{
    const int64_t hop_end = hop->now + hop->hop_frames;
    if (spheres->next_end >= hop_end)
        return;
    struct broad_phase *broad_phase = &spheres->broad_phase;
    spheres->next_end = INT64_MAX;
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        struct sphere *sphere = &broad_phase->spheres[index];
        if (sphere->end_sent) {
            broad_phase_remove(broad_phase, index);
            continue;
        }
        spheres->next_end = MIN(spheres->next_end, sphere->end_frame);
        if (sphere->end_frame < hop_end) {
            announce_end(broad_phase, index, MAX(sphere->end_frame, hop->now), outbox);
            sphere->end_sent = true;
        }
    }
}

void spheres_follow_blackout(struct spheres *spheres, const struct hop *hop, struct outbox *outbox)
{
    const bool is_black = settings_integer(hop->settings, PARAM_PALETTE_BLACKOUT);
    if (is_black == spheres->is_black)
        return;
    spheres->is_black = is_black;
    const struct broad_phase *broad_phase = &spheres->broad_phase;
    const int64_t earliest = MAX(hop->now, spheres->loaded_frame);
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        const struct sphere *sphere = &broad_phase->spheres[index];
        const int64_t from = MAX(earliest, sphere->birth_frame);
        if (sphere->end_sent || sphere->end_frame <= from)
            continue;
        outbox_emit(outbox, &(struct event){.sent = SENT_SPAWN_END,
                                            .frame = from,
                                            .timing = timing_at(sphere, from),
                                            .numbers = {(float)broad_phase->ids[index]}});
        announce(spheres, index, from, outbox);
    }
}

static bool is_newer(const struct broad_phase *broad_phase, int index, int other)
{
    const int ahead =
        (broad_phase->ids[index] - broad_phase->ids[other] + COUNTER_WRAP) % COUNTER_WRAP;
    return ahead < COUNTER_WRAP / 2;
}

/* A sphere's slot in the /spawn/slot streams follows from its id, and the newest living claimant
 * has it; -1 for none. */
static void fill_slots(const struct broad_phase *broad_phase, int64_t frame,
                       int indices[STREAMED_SLOTS])
{
    for (int slot = 0; slot < STREAMED_SLOTS; slot++)
        indices[slot] = -1;
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        const struct sphere *sphere = &broad_phase->spheres[index];
        int *holder = &indices[(broad_phase->ids[index] - 1) % STREAMED_SLOTS];
        if (sphere->birth_frame <= frame && frame < sphere->end_frame &&
            (*holder < 0 || is_newer(broad_phase, index, *holder)))
            *holder = index;
    }
}

void spheres_stream(const struct spheres *spheres, int64_t frame, struct outbox *outbox)
{
    enum { ID, PLACE, RADIUS = PLACE + AXIS_COUNT, LIFE, COLOUR, LIST_COUNT = COLOUR + 3 };
    static const enum sent_id streams[LIST_COUNT] = {
        SENT_SPAWN_SLOT_ID,  SENT_SPAWN_SLOT_X,      SENT_SPAWN_SLOT_Y,
        SENT_SPAWN_SLOT_Z,   SENT_SPAWN_SLOT_RADIUS, SENT_SPAWN_SLOT_LIFE,
        SENT_SPAWN_SLOT_RED, SENT_SPAWN_SLOT_GREEN,  SENT_SPAWN_SLOT_BLUE};
    bool is_wanted = false;
    for (int list = 0; list < LIST_COUNT; list++)
        is_wanted |= outbox_wants(outbox, streams[list]);
    if (!is_wanted)
        return;
    const struct broad_phase *broad_phase = &spheres->broad_phase;
    int indices[STREAMED_SLOTS];
    fill_slots(broad_phase, frame, indices);

    float lists[LIST_COUNT][STREAMED_SLOTS] = {0};
    for (int slot = 0; slot < STREAMED_SLOTS; slot++) {
        if (indices[slot] < 0)
            continue;
        const struct sphere *sphere = &broad_phase->spheres[indices[slot]];
        lists[ID][slot] = (float)broad_phase->ids[indices[slot]];
        lists[RADIUS][slot] = sphere->radius_m;
        lists[LIFE][slot] =
            (float)(sphere->end_frame - frame) / (float)(sphere->end_frame - sphere->birth_frame);
        for (int i = 0; i < 3; i++) {
            lists[PLACE + i][slot] =
                (float)sphere_coordinate(sphere, i, frame, broad_phase->frame_s);
            lists[COLOUR + i][slot] = spheres->is_black ? 0 : sphere->colour[i];
        }
    }
    struct event event = {.frame = frame};
    for (int list = 0; list < LIST_COUNT; list++) {
        event.sent = streams[list];
        for (int slot = 0; slot < STREAMED_SLOTS; slot++)
            event.numbers[slot] = lists[list][slot];
        outbox_emit(outbox, &event);
    }
}

static void put_three(struct archive *archive, const float numbers[3])
{
    for (int i = 0; i < 3; i++)
        archive_put_number(archive, numbers[i]);
}

static void read_three(struct record *record, double min, double max, float numbers[3])
{
    for (int i = 0; i < 3; i++)
        numbers[i] = (float)record_number(record, min, max, 0);
}

/* Indices are saved too, since the effort of a search depends on them. */
void spheres_save(const struct spheres *spheres, struct archive *archive)
{
    const struct broad_phase *broad_phase = &spheres->broad_phase;
    archive_begin(archive, "spheres");
    archive_put_number(archive, spheres->last_id);
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        const struct sphere *sphere = &broad_phase->spheres[index];
        if (sphere->end_sent)
            continue;
        archive_begin(archive, "sphere");
        archive_put_number(archive, broad_phase->ids[index]);
        archive_put_number(archive, index);
        archive_put_frame(archive, sphere->birth_frame);
        archive_put_frame(archive, sphere->end_frame);
        put_three(archive, sphere->place);
        archive_put_number(archive, sphere->radius_m);
        put_three(archive, sphere->velocity);
        put_three(archive, sphere->colour);
        archive_put_number(archive, sphere->on_beat);
    }
}

static struct sphere read_sphere(struct record *record, const struct hop *hop)
{
    const int64_t longest = hop_frames(hop, SPHERE_MAX_S);
    const int64_t birth_frame = record_frame(record);
    const int64_t end_frame = record_frame(record);
    struct sphere sphere = {.birth_frame =
                                CLAMP(birth_frame, hop->now - longest, hop->now + hop->rate_hz),
                            .end_frame = MIN(end_frame, hop->now + longest)};
    read_three(record, -SPHERE_METRES_MAX, SPHERE_METRES_MAX, sphere.place);
    sphere.radius_m = (float)record_number(record, 0, SPHERE_METRES_MAX, 0);
    read_three(record, -SPHERE_SPEED_MAX, SPHERE_SPEED_MAX, sphere.velocity);
    read_three(record, 0, 1, sphere.colour);
    sphere.on_beat = record_number(record, 0, 1, 0) > 0;
    sphere.hull_m = sphere_hull_m(&sphere);
    return sphere;
}

/* Ends every sphere and empties the broad phase. A birth that has been sent cannot be called back,
 * so this waits for the last of them; it returns the frame from which clients see none. */
static int64_t end_all_for_load(struct broad_phase *broad_phase, int64_t earliest,
                                struct outbox *outbox)
{
    int64_t frame = earliest;
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        const struct sphere *sphere = &broad_phase->spheres[index];
        frame = MAX(frame, sphere->end_sent ? sphere->end_frame : sphere->birth_frame);
    }
    for (int index = -1; broad_phase_next(broad_phase, &index);) {
        const struct sphere *sphere = &broad_phase->spheres[index];
        if (!sphere->end_sent)
            announce_end(broad_phase, index, CLAMP(sphere->end_frame, earliest, frame), outbox);
        broad_phase_remove(broad_phase, index);
    }
    return frame;
}

void spheres_load(struct spheres *spheres, const struct hop *hop, const struct archive *archive,
                  struct outbox *outbox)
{
    struct broad_phase *broad_phase = &spheres->broad_phase;
    spheres->loaded_frame =
        end_all_for_load(broad_phase, MAX(hop->now, spheres->loaded_frame), outbox);
    spheres->is_black = settings_integer(hop->settings, PARAM_PALETTE_BLACKOUT);
    struct record record = {archive};
    record_next(&record, "spheres");
    spheres->last_id = (int)record_number(&record, 0, COUNTER_WRAP - 1, 0);

    broad_phase->effort = 0;
    for (record = (struct record){archive}; record_next(&record, "sphere");) {
        const int id = (int)record_number(&record, 1, COUNTER_WRAP - 1, 1);
        const int index = (int)record_number(&record, 0, SPHERES_MAX - 1, 0);
        struct sphere sphere = read_sphere(&record, hop);
        const int64_t frame = MAX(sphere.birth_frame, spheres->loaded_frame);
        if (frame != sphere.birth_frame)
            sphere.on_beat = false;
        if (broad_phase->ids[index] || sphere.end_frame <= frame ||
            (broad_phase->effort < LOAD_EFFORT_MAX &&
             !broad_phase_has_room(broad_phase, &sphere, 0)))
            continue;
        insert_sphere(spheres, index, id, &sphere);
        announce(spheres, index, frame, outbox);
    }
}
