#include "analysis/section.h"

static const float LEAST_DB = 1.3f, OVER_USUAL = 2.2f, USUAL_S = 20;
static const float PLAIN_DB = 4; /* a difference that need not be followed to its peak */
static const float FULL_DB = 6;  /* and one of strength 1 */
static const float REST_BARS = 3.8f, LEAST_REST_S = 7; /* a change shows for four bars */

/* Between the last two bars and the two that ended so many bars earlier. */
static float difference_db(const struct bar_levels *levels, int bars_back)
{
    const int bar = looks_in(levels->bar_s), back = looks_in(bars_back * levels->bar_s);
    float squares = 0;
    for (int band = 0; band < BROAD_BANDS; band++) {
        const float *db = trail_past(&levels->db[band]);
        const float change_db = (db[0] + db[bar] - db[back] - db[back + bar]) / 2;
        squares += change_db * change_db;
    }
    return sqrtf(squares / BROAD_BANDS);
}

float section_look(struct section *section, const struct bar_levels *levels, bool musical)
{
    section->music_looks = musical ? MIN(section->music_looks + 1, TRAIL_LENGTH) : 0;
    section->rest_looks = MAX(section->rest_looks - 1, 0);
    if (section->music_looks <= looks_in(5 * levels->bar_s)) {
        section->last_db = 0;
        return 0;
    }
    /* A pattern of four bars differs from two bars ago, but not from four. */
    const float db = fminf(difference_db(levels, 2), difference_db(levels, 4));
    const float threshold_db = MAX(LEAST_DB, OVER_USUAL * section->usual_db);
    const bool crossed = db > threshold_db && (db > PLAIN_DB || db <= section->last_db * 1.03f);
    section->last_db = db;
    section->usual_db = lerp(section->usual_db, MIN(db, threshold_db), LOOK_S / USUAL_S);
    if (!crossed || section->rest_looks > 0)
        return 0;
    return MIN(db / FULL_DB, 1);
}

void section_begin(struct section *section, const struct bar_levels *levels)
{
    section->rest_looks = looks_in(MAX(REST_BARS * levels->bar_s, LEAST_REST_S));
}
