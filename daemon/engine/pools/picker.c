#include "engine/pools/picker.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

enum {
    /* From this size up, a pool can spare all but CHOICES of its clips from every draw. */
    ROOMY_COUNT = 5,
    CHOICES = 3,
    /* A listener is not expected to know a run of three again after more draws than this. */
    TRIPLE_DRAWS_MAX = 2048,
    SEARCH_BLOCK = 64,
    NO_INDEX = -1,
};

/* How `guarded` ranks a clip, best first. The last two add up. */
enum { RANK_OVERDUE = -1, RANK_FRESH, RANK_TRIPLE_HEARD, RANK_PAIR_HEARD };

static int pair_draws(const struct picker *picker)
{
    return 2 * picker->count;
}

static int triple_draws(const struct picker *picker)
{
    return MIN(picker->count * picker->count / 2, TRIPLE_DRAWS_MAX);
}

static int recent_capacity(const struct picker *picker)
{
    return MIN(MAX(pair_draws(picker), triple_draws(picker)) + 2, PICKER_RECENT_MAX);
}

static void shuffle(uint16_t *clips, int count, struct random *random)
{
    for (int last = count - 1; last > 0; last--) {
        const int other = random_below(random, last + 1);
        const uint16_t clip = clips[other];
        clips[other] = clips[last];
        clips[last] = clip;
    }
}

void picker_renumber(struct picker *picker, const int16_t *new_indices, int count,
                     struct random *random)
{
    struct clip_set known = {0};
    int kept = 0, remembered = 0;
    for (int index = 0; index < picker->count; index++) {
        const int clip = new_indices[picker->order[index]];
        if (clip != NO_CLIP && !clip_set_has(&known, clip)) {
            clip_set_add(&known, clip);
            picker->order[kept++] = clip;
        }
    }
    memmove(picker->order + count - kept, picker->order, kept * sizeof *picker->order);
    for (int clip = 0, index = 0; clip < count; clip++)
        if (!clip_set_has(&known, clip))
            picker->order[index++] = clip;
    shuffle(picker->order, count - kept, random);
    picker->count = count;

    for (int age = 0; age < picker->recent_count && remembered < recent_capacity(picker); age++)
        if (new_indices[picker->recent[age]] != NO_CLIP)
            picker->recent[remembered++] = new_indices[picker->recent[age]];
    picker->recent_count = remembered;
}

/* The age of the clip's latest draw from `age` back, or recent_count. Whole blocks are tested
 * without a branch, which the compiler turns into vector code. */
static int find_draw(const struct picker *picker, uint16_t clip, int age)
{
    for (; age + SEARCH_BLOCK <= picker->recent_count; age += SEARCH_BLOCK) {
        uint16_t hits = 0;
        for (int i = 0; i < SEARCH_BLOCK; i++)
            if (picker->recent[age + i] == clip)
                hits++;
        if (hits)
            break;
    }
    while (age < picker->recent_count && picker->recent[age] != clip)
        age++;
    return age;
}

static int guarded_rank(const struct picker *picker, int clip)
{
    const uint16_t *recent = picker->recent;
    const int patience = picker->count + 2;
    bool overdue = picker->recent_count >= patience - 1, pair = false, triple = false;
    for (int age = 0; (age = find_draw(picker, clip, age)) < picker->recent_count; age++) {
        const int draws_ago = age + 1, older = picker->recent_count - draws_ago;
        const bool same_one_before = older >= 1 && recent[age + 1] == recent[0];
        const bool same_two_before = same_one_before && older >= 2 && recent[age + 2] == recent[1];
        if (draws_ago < patience)
            overdue = false;
        if (same_one_before && draws_ago < pair_draws(picker))
            pair = true;
        if (same_two_before && draws_ago < triple_draws(picker))
            triple = true;
    }
    return overdue ? RANK_OVERDUE : pair * RANK_PAIR_HEARD + triple * RANK_TRIPLE_HEARD;
}

/* In a small pool, preferring fresh pairs would leave no choice, and so a fixed loop. */
static int guarded_index(const struct picker *picker, const struct clip_set *sounding,
                         struct random *random)
{
    const bool roomy = picker->count >= ROOMY_COUNT;
    const int eligible = roomy ? CHOICES : picker->count - picker->count / 2;
    int best[CHOICES], ties = 0, best_rank = 0;
    for (int index = 0; index < eligible; index++) {
        if (clip_set_has(sounding, picker->order[index]))
            continue;
        const int rank = roomy ? guarded_rank(picker, picker->order[index]) : RANK_FRESH;
        if (rank == RANK_OVERDUE)
            return index;
        if (ties == 0 || rank < best_rank) {
            ties = 0;
            best_rank = rank;
        }
        if (rank == best_rank)
            best[ties++] = index;
    }
    return ties > 0 ? best[random_below(random, ties)] : NO_INDEX;
}

static float weight_at(const struct picker *picker, const float *weights, int index)
{
    return weights ? weights[picker->order[index]] : 1;
}

/* Clips that weigh nothing do not count towards the half that is left out. */
static int history_index(const struct picker *picker, const float *weights,
                         const struct clip_set *sounding, struct random *random)
{
    int weighty = 0, end = 0;
    for (int index = 0; index < picker->count; index++)
        if (weight_at(picker, weights, index) > 0)
            weighty++;
    double total = 0;
    for (int eligible = weighty - weighty / 2; eligible > 0; end++) {
        eligible -= weight_at(picker, weights, end) > 0;
        if (!clip_set_has(sounding, picker->order[end]))
            total += weight_at(picker, weights, end);
    }
    double left = total * random_unit(random);
    for (int index = 0; index < end; index++) {
        if (!clip_set_has(sounding, picker->order[index]))
            left -= weight_at(picker, weights, index);
        if (left < 0)
            return index;
    }
    return NO_INDEX;
}

/* The queue's own choice, and what the others fall back on when all that they allow is sounding. */
static int first_free_index(const struct picker *picker, const float *weights,
                            const struct clip_set *sounding)
{
    int first = NO_INDEX;
    for (int index = 0; index < picker->count; index++) {
        if (weight_at(picker, weights, index) <= 0)
            continue;
        if (!clip_set_has(sounding, picker->order[index]))
            return index;
        if (first == NO_INDEX)
            first = index;
    }
    return first;
}

/* The batch is smaller in a small pool, so that no clip can follow itself. */
static void gather(struct picker *picker, struct random *random)
{
    const int batch = picker->count >= ROOMY_COUNT ? CHOICES : picker->count - picker->count / 2;
    if (++picker->gathered < batch)
        return;
    shuffle(picker->order + picker->count - batch, batch, random);
    picker->gathered = 0;
}

static int pick_at(struct picker *picker, int index)
{
    const uint16_t clip = picker->order[index];
    memmove(picker->order + index, picker->order + index + 1,
            (picker->count - index - 1) * sizeof clip);
    picker->order[picker->count - 1] = clip;
    picker->recent_count = MIN(picker->recent_count + 1, recent_capacity(picker));
    memmove(picker->recent + 1, picker->recent, (picker->recent_count - 1) * sizeof clip);
    picker->recent[0] = clip;
    return clip;
}

int picker_draw(struct picker *picker, enum POOL_PICKER method, const float *weights,
                const struct clip_set *sounding, struct random *random)
{
    assert(picker->count > 0);
    int index = NO_INDEX;
    if (method == POOL_PICKER_GUARDED)
        index = guarded_index(picker, sounding, random);
    else if (method == POOL_PICKER_HISTORY)
        index = history_index(picker, weights, sounding, random);
    if (index == NO_INDEX)
        index = first_free_index(picker, method == POOL_PICKER_HISTORY ? weights : NULL, sounding);
    const int clip = pick_at(picker, index);
    if (method == POOL_PICKER_QUEUE)
        gather(picker, random);
    return clip;
}

void picker_put_back(struct picker *picker, int clip)
{
    int index = 0;
    while (picker->order[index] != clip)
        index++;
    memmove(picker->order + 1, picker->order, index * sizeof *picker->order);
    picker->order[0] = clip;
    if (picker->recent_count > 0 && picker->recent[0] == clip)
        memmove(picker->recent, picker->recent + 1,
                --picker->recent_count * sizeof *picker->recent);
}
