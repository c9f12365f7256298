#include "analysis/structure.h"

enum {
    DROP_REST_HOPS = 8 * HOPS_PER_SECOND,
    /* With the gate's own hold, these are a gap of two bars, and the end of a set. */
    PAUSE_HOPS = 2 * HOPS_PER_SECOND,
    BUILD_LAPSE_HOPS = 3 * HOPS_PER_SECOND,
    FORGET_HOPS = 60 * HOPS_PER_SECOND,
};

static const float SMOOTH_SHARE = 1 / (0.4f * HOPS_PER_SECOND); /* a hop */
static const float SURE_BUILD = 0.3f;
static const float ANY_SOUND_INTENSITY = 0.4f;
static const float LITTLE_HEARD_S = 10;

static void begin_section(struct structure *structure, float strength, struct heard *heard)
{
    heard->hits[HIT_SECTION] = strength;
    section_begin(&structure->section, &structure->levels);
}

static void begin_drop(struct structure *structure, float strength, struct heard *heard)
{
    heard->hits[HIT_DROP] = strength;
    structure->hops_since_drop = 0;
    structure->build = (struct build){0};
    begin_section(structure, strength, heard);
}

static void hear_drop(struct structure *structure, float strength, struct heard *heard)
{
    if (strength > 0 && structure->hops_since_drop >= DROP_REST_HOPS)
        begin_drop(structure, strength, heard);
}

void structure_hear_hop(struct structure *structure, const struct hits *hits, float beat_s,
                        struct heard *heard)
{
    hear_drop(structure, drop_step(&structure->drop, hits, beat_s, structure->build.tension),
              heard);
}

static void look(struct structure *structure, bool musical, struct heard *heard)
{
    const struct bar_levels *levels = &structure->levels;
    intensity_remember(&structure->intensity, levels->fullness_db);
    structure->intensity_goal = intensity_now(&structure->intensity);
    /* Hiss is as full as it ever was, but has next to no energy. */
    if (!musical && !structure->any_sound_counts)
        structure->intensity_goal *= heard->energy;

    hear_drop(structure, drop_without_gap(levels, structure->build.tension), heard);
    build_look(&structure->build, levels, musical);
    const float strength = section_look(&structure->section, levels, musical);
    /* Every bar of a build differs from the last. */
    if (structure->build.tension >= SURE_BUILD)
        track_change_note_build(&structure->track);
    else if (strength > 0)
        begin_section(structure, strength, heard);
}

void structure_hear_slice(struct structure *structure, const struct structure_slice *slice,
                          struct heard *heard)
{
    if (!heard->active)
        return;
    const bool musical = slice->musical || slice->beat_s > 0;
    if (bar_levels_step(&structure->levels, slice->powers, slice->beat_s))
        look(structure, musical, heard);
    if (musical && slice->notes &&
        track_change_step(&structure->track, slice->bands, slice->notes, slice->beat_s))
        heard->hits[HIT_TRACK] = 1;
}

void structure_call(struct structure *structure, enum hit hit, struct heard *heard)
{
    if (hit == HIT_DROP) {
        begin_drop(structure, 1, heard);
    } else if (hit == HIT_SECTION) {
        begin_section(structure, 1, heard);
    } else {
        heard->hits[HIT_TRACK] = 1;
        track_change_call(&structure->track);
    }
}

static void follow_silence(struct structure *structure)
{
    if (structure->silent_hops > FORGET_HOPS)
        return;
    structure->silent_hops++;
    if (structure->silent_hops == PAUSE_HOPS) {
        structure->intensity_goal = 0;
        structure->section = (struct section){0};
        bar_levels_restart(&structure->levels);
        track_change_note_pause(&structure->track);
    } else if (structure->silent_hops == BUILD_LAPSE_HOPS) {
        structure->build = (struct build){0};
        structure->drop = (struct drop){0};
    } else if (structure->silent_hops == FORGET_HOPS) {
        structure->intensity.count = 0;
        structure->levels.usual_looks = 0;
        structure->levels.looks = 0;
    }
}

static float smoothed(float value, float goal)
{
    return fabsf(goal - value) < 1e-4f ? goal : lerp(value, goal, SMOOTH_SHARE);
}

void structure_end_hop(struct structure *structure, struct heard *heard)
{
    if (heard->active)
        structure->silent_hops = 0;
    else
        follow_silence(structure);
    structure->hops_since_drop = MIN(structure->hops_since_drop + 1, DROP_REST_HOPS);

    /* The last bar is still mostly the breakdown, so for a bar the drop speaks for itself. */
    const bool dropping = heard->active && structure->levels.looks > 0 &&
                          structure->hops_since_drop < structure->levels.bar_s * HOPS_PER_SECOND;
    if (structure->any_sound_counts && heard->active)
        structure->intensity_goal = MAX(structure->intensity_goal, ANY_SOUND_INTENSITY);
    heard->intensity = smoothed(heard->intensity, dropping ? 1 : structure->intensity_goal);
    heard->build = smoothed(heard->build, structure->build.tension);
}

void structure_save(const struct structure *structure, struct archive *archive)
{
    const struct intensity *intensity = &structure->intensity;
    if (intensity->count == 0)
        return;
    archive_begin(archive, "usual");
    for (int band = 0; band < SPECTRUM_BANDS; band++)
        archive_put_number(archive, structure->levels.usual[band]);
    archive_begin(archive, "fullness");
    archive_put_number(archive, structure->intensity_goal);
    for (int age = intensity->count - 1; age >= 0; age--)
        archive_put_number(archive, trail_past(&intensity->fullness_db)[age]);
}

void structure_load(struct structure *structure, const struct archive *archive)
{
    struct record record = {archive};
    if (structure->intensity.count > looks_in(LITTLE_HEARD_S) || !record_next(&record, "usual"))
        return;
    for (int band = 0; band < SPECTRUM_BANDS; band++)
        structure->levels.usual[band] = (float)record_number(&record, 0, 100, 0);
    record_next(&record, "fullness");
    structure->intensity_goal = (float)record_number(&record, 0, 1, 0);
    structure->intensity.count = 0;
    while (record_has_more(&record))
        intensity_remember(&structure->intensity, (float)record_number(&record, -200, 20, 0));
    structure->levels.usual_looks = structure->intensity.count;
    structure->silent_hops = 0;
}
