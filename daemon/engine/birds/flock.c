#include "engine/birds/flock.h"

#include "base/numbers.h"

/* No song, or wait for an answer, ends later than this after a save. */
#define HORIZON_S 60
#define REST_MAX 2
#define FARTHEST_M 1e6 /* of /bird/sing_at */
/* As the start of a song that was never sung, this lies before any other. */
#define LONG_AGO_FRAMES ((int64_t)1 << 50)

/* Species start at different points of their rests, so that they do not all come in together. */
static float first_rest(const struct flock *flock)
{
    struct random random = species_stream(&flock->species, BRANCH_TIMING, 1);
    return random_unit(&random);
}

void flock_init(struct flock *flock, uint32_t seed, int number, int64_t now)
{
    *flock = (struct flock){0};
    species_init(&flock->species, seed, number);
    flock->timing = species_stream(&flock->species, BRANCH_TIMING, 0);
    flock->songs = species_stream(&flock->species, BRANCH_SONGS, 0);
    flock->perches = species_stream(&flock->species, BRANCH_PERCHES, 0);
    flock->rest = first_rest(flock);
    for (int i = 0; i < INDIVIDUALS_MAX; i++)
        flock->birds[i].start_frame = flock->birds[i].end_frame = now - LONG_AGO_FRAMES;
}

static bool is_singing(const struct bird *bird, int64_t frame)
{
    return bird->requested || bird->end_frame > frame;
}

int flock_singing(const struct flock *flock, int64_t frame)
{
    int count = 0;
    for (int i = 0; i < INDIVIDUALS_MAX; i++)
        if (is_singing(&flock->birds[i], frame))
            count++;
    return count;
}

int flock_pick_silent(struct flock *flock, int individuals, int except, int64_t frame)
{
    int silent[INDIVIDUALS_MAX], count = 0;
    for (int i = 0; i < individuals; i++) {
        if (i != except && !is_singing(&flock->birds[i], frame))
            silent[count++] = i;
    }
    return count ? silent[random_below(&flock->songs, count)] : ANY_BIRD;
}

void flock_drop_plans(struct flock *flock)
{
    for (int i = 0; i < PLAN_COUNT; i++)
        flock->plans[i].made = false;
    for (int i = 0; i < INDIVIDUALS_MAX; i++)
        flock->birds[i].requested = flock->birds[i].placed = false;
}

void flock_withdraw(struct flock *flock, int64_t frame)
{
    for (int i = 0; i < INDIVIDUALS_MAX; i++) {
        struct bird *bird = &flock->birds[i];
        if (!bird->on_beat || bird->start_frame < frame)
            continue;
        bird->start_frame = bird->end_frame = frame - LONG_AGO_FRAMES;
        if (flock->plans[PLAN_ANSWER].heard == i)
            flock->plans[PLAN_ANSWER].made = false;
    }
}

static void save_plan(const struct plan *plan, int number, int which, struct archive *archive)
{
    archive_begin(archive, "birdplan");
    archive_put_number(archive, number);
    archive_put_number(archive, which);
    archive_put_frame(archive, plan->frame);
    archive_put_number(archive, plan->individual);
    archive_put_number(archive, plan->heard);
    archive_put_number(archive, plan->exchanges);
    archive_put_number(archive, plan->theme);
}

static void save_bird(const struct bird *bird, int number, int individual, struct archive *archive)
{
    archive_begin(archive, "bird");
    archive_put_number(archive, number);
    archive_put_number(archive, individual);
    archive_put_frame(archive, bird->start_frame);
    archive_put_frame(archive, bird->end_frame);
    archive_put_number(archive, bird->requested);
    perch_save(&bird->perch, archive);
    if (!bird->placed)
        return;
    archive_begin(archive, "birdplace");
    archive_put_number(archive, number);
    archive_put_number(archive, individual);
    for (int axis = 0; axis < 3; axis++)
        archive_put_number(archive, bird->place[axis]);
}

static bool is_untouched(const struct flock *flock)
{
    for (int i = 0; i < INDIVIDUALS_MAX; i++)
        if (flock->birds[i].requested)
            return false;
    return flock->songs.count == 0 && flock->rest == first_rest(flock);
}

void flock_save(const struct flock *flock, int number, struct archive *archive)
{
    if (is_untouched(flock))
        return;
    archive_begin(archive, "flock");
    archive_put_number(archive, number);
    archive_put_random(archive, &flock->timing);
    archive_put_random(archive, &flock->songs);
    archive_put_random(archive, &flock->perches);
    archive_put_number(archive, flock->rest);
    for (int i = 0; i < PLAN_COUNT; i++) {
        if (flock->plans[i].made)
            save_plan(&flock->plans[i], number, i, archive);
    }
    for (int i = 0; i < INDIVIDUALS_MAX; i++) {
        if (flock->birds[i].perch.kind != PERCH_NONE || flock->birds[i].requested)
            save_bird(&flock->birds[i], number, i, archive);
    }
}

static int read_index(struct record *record, int count)
{
    return (int)record_number(record, 0, count - 1, 0);
}

static int64_t read_frame(struct record *record, int64_t latest)
{
    const int64_t frame = record_frame(record);
    return MIN(frame, latest);
}

void flocks_load(struct flock flocks[SPECIES_MAX], const struct archive *archive, int64_t now,
                 int rate_hz)
{
    const int64_t horizon = now + (int64_t)HORIZON_S * rate_hz;
    for (struct record record = {archive}; record_next(&record, "flock");) {
        struct flock *flock = &flocks[read_index(&record, SPECIES_MAX)];
        record_random(&record, &flock->timing);
        record_random(&record, &flock->songs);
        record_random(&record, &flock->perches);
        flock->rest = (float)record_number(&record, 0, REST_MAX, 1);
    }
    for (struct record record = {archive}; record_next(&record, "birdplan");) {
        struct flock *flock = &flocks[read_index(&record, SPECIES_MAX)];
        struct plan *plan = &flock->plans[read_index(&record, PLAN_COUNT)];
        plan->made = true;
        plan->frame = read_frame(&record, horizon);
        plan->individual = (int)record_number(&record, ANY_BIRD, INDIVIDUALS_MAX - 1, ANY_BIRD);
        plan->heard = (int)record_number(&record, ANY_BIRD, INDIVIDUALS_MAX - 1, ANY_BIRD);
        plan->exchanges = read_index(&record, COUNTER_WRAP);
        plan->theme = (uint32_t)read_index(&record, COUNTER_WRAP);
    }
    for (struct record record = {archive}; record_next(&record, "bird");) {
        struct flock *flock = &flocks[read_index(&record, SPECIES_MAX)];
        struct bird *bird = &flock->birds[read_index(&record, INDIVIDUALS_MAX)];
        bird->start_frame = read_frame(&record, horizon);
        bird->end_frame = read_frame(&record, horizon);
        bird->requested = read_index(&record, 2) != 0;
        perch_load(&bird->perch, &record);
    }
    for (struct record record = {archive}; record_next(&record, "birdplace");) {
        struct flock *flock = &flocks[read_index(&record, SPECIES_MAX)];
        struct bird *bird = &flock->birds[read_index(&record, INDIVIDUALS_MAX)];
        bird->placed = bird->requested;
        for (int axis = 0; axis < 3; axis++)
            bird->place[axis] = (float)record_number(&record, -FARTHEST_M, FARTHEST_M, 0);
    }
}
