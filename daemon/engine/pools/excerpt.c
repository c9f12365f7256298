#include "engine/pools/excerpt.h"

#include <string.h>

#include "base/numbers.h"

/* Among this many places, one is nearly sure to be unheard while half of the file is. */
enum { PLACES_TRIED = 64 };

#define SLICE_MIN_S 0.02f
#define PIECE_S 10.0f
#define THUNDER_PIECE_S 20.0f
/* How long a bed stays with a piece of its generator, or with one of several loops. */
#define BED_PIECE_S 120.0f
/* A clip that starts anywhere and plays to its end starts within this share of its length. */
#define LATEST_START_SHARE 0.75

static bool has_loop_points(const struct clip *clip)
{
    return clip->loop_end_frame > clip->loop_start_frame;
}

struct clip_span excerpt_loop(const struct clip *clip)
{
    if (!has_loop_points(clip))
        return (struct clip_span){.frames = clip->frames};
    return (struct clip_span){.first_frame = clip->loop_start_frame,
                              .frames = clip->loop_end_frame - clip->loop_start_frame};
}

struct clip_span excerpt_span(const struct excerpt *excerpt, const struct clip *clip, bool trimmed)
{
    const int64_t head = trimmed ? clip->silent_head_frames : 0;
    const int64_t end = clip->frames - (trimmed ? clip->silent_tail_frames : 0);
    const int64_t start = llround(excerpt->start_s * clip->rate_hz);
    const int64_t wanted =
        excerpt->length_s > 0 ? MAX(llround(excerpt->length_s * clip->rate_hz), 1) : end - head;
    if (excerpt->loops) {
        const struct clip_span loop = excerpt_loop(clip);
        return (struct clip_span){.first_frame = MIN(start, loop.first_frame + loop.frames - 1),
                                  .frames = wanted};
    }
    const int64_t frames = MIN(wanted, end - head);
    return (struct clip_span){.first_frame = CLAMP(start, head, end - frames), .frames = frames};
}

float excerpt_usual_piece_s(const struct pool *pool)
{
    return pool->generator == POOL_GENERATOR_THUNDER ? THUNDER_PIECE_S : PIECE_S;
}

static bool is_bed(enum excerpt_use use)
{
    return use == EXCERPT_BED || use == EXCERPT_BED_OPENING;
}

/* 0 if the pool is not sliced. */
static float draw_slice_s(const struct settings *settings, int member, struct random *random)
{
    const float slice_s = settings_number(settings, PARAM_POOL_SLICE + member);
    if (slice_s <= 0)
        return 0;
    const float spread_s =
        MIN(settings_number(settings, PARAM_POOL_SLICE_SPREAD + member), slice_s);
    const float drawn_s = random_bell(random, slice_s - spread_s, slice_s + spread_s);
    return MAX(drawn_s, SLICE_MIN_S);
}

static struct excerpt draw_piece(const struct pool *pool, enum excerpt_use use, float slice_s,
                                 struct random *random)
{
    struct excerpt piece = {.length_s = slice_s,
                            .seed = random_bits(random) >> (64 - EXCERPT_SEED_BITS)};
    if (slice_s > 0)
        return piece;
    piece.length_s = is_bed(use) ? BED_PIECE_S : excerpt_usual_piece_s(pool);
    piece.held = use == EXCERPT_TAGGED && pool->generator != POOL_GENERATOR_THUNDER;
    return piece;
}

/* How many slices ago any of this one was heard; SLICES_REMEMBERED if none of it was. */
static int age_of(const struct slice_history *history, const struct slice *slice)
{
    for (int age = 0; age < history->count; age++) {
        const struct slice *heard = &history->list[age];
        if (heard->clip == slice->clip && heard->from < slice->until && slice->from < heard->until)
            return age;
    }
    return SLICES_REMEMBERED;
}

/* Of some random places, the one that has been unheard for longest. Returns where it starts. */
static float place_slice(struct slice_history *history, int clip, float share,
                         struct random *random)
{
    struct slice best = {0};
    int best_age = -1;
    for (int tried = 0; tried < PLACES_TRIED && best_age < SLICES_REMEMBERED; tried++) {
        const float from = random_between(random, 0, 1 - share);
        const struct slice slice = {.clip = clip, .from = from, .until = from + share};
        const int age = age_of(history, &slice);
        if (age > best_age) {
            best = slice;
            best_age = age;
        }
    }
    history->count = MIN(history->count + 1, SLICES_REMEMBERED);
    memmove(history->list + 1, history->list, (history->count - 1) * sizeof *history->list);
    history->list[0] = best;
    return best.from;
}

/* A bed leaves a file without loop points to its crossfade, since the file's ends may not meet. One
 * that is a number of beats long was cut so that they do. */
static bool wants_loop(const struct settings *settings, int member, const struct clip *clip,
                       enum excerpt_use use, float slice_s)
{
    if (!settings_integer(settings, PARAM_POOL_LOOP + member))
        return false;
    if (is_bed(use))
        return has_loop_points(clip) || settings_number(settings, PARAM_POOL_BEATS + member) > 0;
    return use == EXCERPT_TAGGED || slice_s > 0;
}

static struct excerpt draw_loop(const struct pool *pool, const struct clip *clip,
                                enum excerpt_use use, float slice_s)
{
    if (slice_s > 0)
        return (struct excerpt){.length_s = slice_s, .loops = true};
    return (struct excerpt){.length_s = MAX(BED_PIECE_S, (double)clip->frames / clip->rate_hz),
                            .loops = true,
                            .held = use == EXCERPT_TAGGED || pool->count == 1};
}

bool excerpt_is_outdated(const struct excerpt *excerpt, const struct hop *hop, int member,
                         bool in_bed)
{
    if (!excerpt->loops)
        return false;
    if (!settings_integer(hop->settings, PARAM_POOL_LOOP + member))
        return true;
    const bool has_more_to_play = hop->pools->members[member].count > 1 ||
                                  settings_number(hop->settings, PARAM_POOL_SLICE + member) > 0;
    return in_bed && excerpt->held && has_more_to_play;
}

struct excerpt excerpt_draw(const struct hop *hop, int member, int clip, enum excerpt_use use,
                            struct slice_history *history, struct random *random)
{
    const struct settings *settings = hop->settings;
    const struct pool *pool = &hop->pools->members[member];
    const float slice_s = draw_slice_s(settings, member, random);
    if (pool->generator)
        return draw_piece(pool, use, slice_s, random);

    const struct clip *file = pool->clips[clip];
    const bool starts_anywhere =
        use != EXCERPT_BED && settings_integer(settings, PARAM_POOL_START_ANYWHERE + member);
    if (wants_loop(settings, member, file, use, slice_s)) {
        struct excerpt excerpt = draw_loop(pool, file, use, slice_s);
        const struct clip_span loop = excerpt_loop(file);
        if (starts_anywhere)
            excerpt.start_s =
                (double)(loop.first_frame + random_below(random, (int)loop.frames)) / file->rate_hz;
        return excerpt;
    }

    const struct excerpt whole = {0};
    const struct clip_span sound = excerpt_span(&whole, file, true);
    const double head_s = (double)sound.first_frame / file->rate_hz;
    const double sound_s = (double)sound.frames / file->rate_hz;
    if (slice_s > 0 && slice_s < sound_s) {
        const float from = place_slice(history, clip, (float)(slice_s / sound_s), random);
        return (struct excerpt){.start_s = head_s + from * sound_s, .length_s = slice_s};
    }
    if (!starts_anywhere)
        return whole;
    const double skipped_s = LATEST_START_SHARE * random_unit(random) * sound_s;
    return (struct excerpt){.start_s = head_s + skipped_s, .length_s = sound_s - skipped_s};
}
