#include "analysis/drop.h"

enum { BLOCK_HOPS = HOPS_PER_SECOND / 4 };

/* The kick, or the bass as a whole, is near its usual peaks and far above any of the breakdown. */
static const float SHARE_OF_USUAL = 0.4f, OVER_BREAKDOWN = 3;
static const float USUAL_FALL = 0.9985f; /* a block: half in two minutes */

/* After a build, a gap of this many beats will do, if the rhythm has had none like it. */
static const float LEAST_BUILD = 0.35f, GAP_BEATS = 1.4f, OVER_OTHER_GAPS = 1.4f;
static const float GAP_FALL = 0.9997f; /* a hop: half in 12 s */
static const float BEAT_WITHOUT_BEATS_S = 0.5f;

/* With no gap, a beat differs from all those of the bar before: the bass line comes in, or the
 * riser stops and the bass does not. As ratios of mean squares. */
static const float LEAST_BUILD_WITHOUT_GAP = 0.6f;
static const float BASS_ARRIVES = 1.5f, TREBLE_LEAVES = 0.5f, BASS_STAYS = 0.9f;

static void close_block(struct recent_peaks *peaks, bool beating)
{
    memmove(peaks->blocks + 1, peaks->blocks, (DROP_BLOCKS - 1) * sizeof(float));
    peaks->blocks[0] = peaks->filling;
    peaks->recent = highest_of(peaks->blocks, DROP_BLOCKS);
    peaks->usual = MAX(peaks->usual * USUAL_FALL, beating ? peaks->filling : 0);
    peaks->filling = 0;
}

static bool is_strong(const struct recent_peaks *peaks, float amplitude)
{
    return peaks->usual > 0 && amplitude > SHARE_OF_USUAL * peaks->usual;
}

static float return_strength(const struct recent_peaks *peaks, float amplitude)
{
    if (!is_strong(peaks, amplitude) || amplitude < OVER_BREAKDOWN * peaks->recent)
        return 0;
    return 1 - peaks->recent / amplitude;
}

/* Whether a gap longer than the rhythm's own ends with this hop. */
static bool gap_ends(struct drop *drop, bool strong, float beat_s)
{
    drop->longest_gap_hops *= GAP_FALL;
    if (!strong) {
        drop->gap_hops = MIN(drop->gap_hops + 1, DROP_BLOCKS * BLOCK_HOPS);
        return false;
    }
    const float gap_hops = (float)drop->gap_hops;
    const bool unusual = gap_hops > GAP_BEATS * beat_s * HOPS_PER_SECOND &&
                         gap_hops > OVER_OTHER_GAPS * drop->longest_gap_hops;
    drop->longest_gap_hops = MAX(drop->longest_gap_hops, MAX(gap_hops, 1));
    drop->gap_hops = 0;
    return unusual;
}

float drop_step(struct drop *drop, const struct hits *hits, float beat_s, float build)
{
    const struct riser *kick = &hits->drums[DRUM_KICK];
    const float bass = kick->past[0];
    drop->kick.filling = MAX(drop->kick.filling, kick->rise);
    /* A moment late, so that a slow attack is not compared with its own beginning. */
    drop->bass.filling = MAX(drop->bass.filling, kick->past[RISE_PAST - 1]);
    if (++drop->block_hops == BLOCK_HOPS) {
        close_block(&drop->kick, beat_s > 0);
        close_block(&drop->bass, beat_s > 0);
        drop->block_hops = 0;
    }

    const bool prominent = hits_kick_is_prominent(hits, bass);
    const bool released = gap_ends(drop, prominent && is_strong(&drop->bass, bass),
                                   beat_s > 0 ? beat_s : BEAT_WITHOUT_BEATS_S);
    if (released && build >= LEAST_BUILD)
        return MAX(build, 1 - 1 / OVER_BREAKDOWN);
    if (kick->rest_hops > 0 && hits_kick_is_prominent(hits, kick->rise)) {
        const float strength = return_strength(&drop->kick, kick->rise);
        if (strength > 0)
            return strength;
    }
    if (!prominent || bass < OVER_BREAKDOWN * drop->bass.filling)
        return 0;
    return return_strength(&drop->bass, bass);
}

float drop_without_gap(const struct bar_levels *levels, float build)
{
    enum { BEATS = 4 };
    if (build < LEAST_BUILD_WITHOUT_GAP)
        return 0;
    const float beat_s = levels->bar_s / BEATS;
    float most_bass = 0, least_treble = INFINITY;
    for (int beat = 1; beat <= BEATS; beat++) {
        most_bass = fmaxf(most_bass, bar_levels_power(levels, BROAD_BASS, beat * beat_s, beat_s));
        least_treble =
            fminf(least_treble, bar_levels_power(levels, BROAD_TREBLE, beat * beat_s, beat_s));
    }
    const float bass = bar_levels_power(levels, BROAD_BASS, 0, beat_s);
    const float treble = bar_levels_power(levels, BROAD_TREBLE, 0, beat_s);
    if (bass < SHARE_OF_USUAL * bar_levels_usual_power(levels, BROAD_BASS))
        return 0;
    const bool arrives = bass > BASS_ARRIVES * most_bass;
    const bool riser_stops = treble < TREBLE_LEAVES * least_treble && bass > BASS_STAYS * most_bass;
    return arrives || riser_stops ? build : 0;
}
