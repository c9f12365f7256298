#include "engine/clock/corrections.h"

enum { BEATS_TO_FORGET = 8 };

static const double SAME_TEMPO_OCTAVES = 0.06;

void corrections_review(struct corrections *corrections, const struct grid *tracked)
{
    if (corrections->octaves == 0 && !corrections->marked)
        return;
    if (!tracked->running) {
        *corrections = (struct corrections){0};
        return;
    }
    double change = log2(tracked->beat_frames / corrections->beat_frames);
    if (fabs(change - round(change)) < SAME_TEMPO_OCTAVES) {
        corrections->octaves += (int)lround(change);
        corrections->beat_frames = tracked->beat_frames;
        corrections->strange_beats = 0;
    } else if (corrections->strange_beats >= BEATS_TO_FORGET) {
        *corrections = (struct corrections){0};
    }
}
