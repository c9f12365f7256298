#include "schema/curve.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/typeset.h"
#include "schema/text_forms.h"

#define EXAMPLE "as in 0 0, 0.5 1, 1 0"

static bool read_coordinate(const char **text, float *coordinate)
{
    const char *item;
    const size_t length = list_next(text, " \t", &item);
    char word[NAME_SIZE];
    double number;
    if (length == 0 || length >= sizeof word)
        return false;
    snprintf(word, sizeof word, "%.*s", (int)length, item);
    if (!number_parse(word, &number) || !(fabs(number) <= 1))
        return false;
    *coordinate = (float)number;
    return true;
}

static bool read_point(const char *item, size_t length, struct curve_point *point)
{
    char typed[LIVE_TEXT_SIZE], plain[LIVE_TEXT_SIZE];
    const char *rest = plain, *extra;
    snprintf(typed, sizeof typed, "%.*s", (int)length, item);
    return length < sizeof typed && typeset_fold(plain, sizeof plain, typed) &&
           read_coordinate(&rest, &point->in) && read_coordinate(&rest, &point->out) &&
           list_next(&rest, " \t", &extra) == 0;
}

bool curve_parse(const char *text, struct curve *curve, struct error *error)
{
    const char *item;
    curve->count = 0;
    for (size_t length; (length = list_next(&text, ",", &item));) {
        const size_t blanks = strspn(item, " \t");
        const int shown = (int)MIN(length - blanks, 40);
        struct curve_point point;
        if (blanks == length)
            continue;
        if (!read_point(item, length, &point))
            return error_set(error, "\"%.*s\" is no point; give two numbers from -1 to 1, " EXAMPLE,
                             shown, item + blanks);
        if (curve->count > 0 && point.in <= curve->points[curve->count - 1].in)
            return error_set(error, "\"%.*s\" is out of order; the first numbers rise, " EXAMPLE,
                             shown, item + blanks);
        if (curve->count == CURVE_POINTS_MAX)
            return error_set(error, "too many points; at most %d fit", CURVE_POINTS_MAX);
        curve->points[curve->count++] = point;
    }
    return curve->count != 1 || error_set(error, "one point is no curve; give more, " EXAMPLE);
}

float curve_at(const struct curve *curve, float in)
{
    if (curve->count == 0)
        return in;
    int next = 1;
    while (next < curve->count - 1 && curve->points[next].in < in)
        next++;
    const struct curve_point left = curve->points[next - 1], right = curve->points[next];
    const float share = (in - left.in) / (right.in - left.in);
    return lerp(left.out, right.out, CLAMP(share, 0.0f, 1.0f));
}

bool check_points(const char *text, struct error *error)
{
    struct curve curve;
    return curve_parse(text, &curve, error);
}
