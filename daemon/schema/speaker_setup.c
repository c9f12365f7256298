#include "schema/speaker_setup.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/typeset.h"
#include "schema/text_forms.h"

enum { CROSSOVER_MIN_HZ = 20 };

/* A kind of list with a number for each channel. */
struct list_kind {
    const char *noun, *unit, *example;
    int min, max;
};

static const struct list_kind trims = {
    .noun = "trim", .unit = "dB", .example = "0, -1.5, 2", .min = SPEAKER_OFF_DB, .max = 24};
static const struct list_kind delays = {
    .noun = "delay", .unit = "ms", .example = "0, 2.9, 12", .min = 0, .max = SPEAKER_DELAY_MS_MAX};

/* Either fault would move the numbers after it to other channels. */
static bool check_commas(const struct list_kind *kind, const char *text, struct error *error)
{
    const bool has_spaces = strpbrk(text, " \t") != NULL;
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma == text || comma[1 + strspn(comma + 1, " \t")] == ',')
            return error_set(error, "\"%.100s\" leaves a channel out; write 0 for it", text);
        if (has_spaces && has_comma_in_number(comma))
            return error_set(error,
                             "\"%.100s\" has a comma that could mean two things; write decimals "
                             "with a point, and a space between numbers, as in %s",
                             text, kind->example);
    }
    return true;
}

/* The length of an item without the unit at its end. */
static size_t length_before_unit(const struct list_kind *kind, const char *item, size_t length)
{
    const size_t unit_length = strlen(kind->unit);
    if (length >= unit_length && !strncasecmp(item + length - unit_length, kind->unit, unit_length))
        return length - unit_length;
    return length;
}

static bool list_parse(const struct list_kind *kind, const char *written, float *values, int *count,
                       struct error *error)
{
    char folded[CONFIG_TEXT_SIZE];
    typeset_fold(folded, sizeof folded, written);
    const char *text = text_trim(folded), *item;
    if (!check_commas(kind, text, error))
        return false;
    *count = 0;
    for (size_t length; (length = list_next(&text, " \t,", &item));) {
        char word[DECIMAL_SIZE];
        const size_t digits = length_before_unit(kind, item, length);
        if (!digits && *count)
            continue;
        if (*count == CHANNELS_MAX)
            return error_set(error, "there are more than %d %ss; give one for each channel",
                             CHANNELS_MAX, kind->noun);
        double number = 0;
        snprintf(word, sizeof word, "%.*s", (int)digits, item);
        if (digits >= sizeof word || !number_parse(word, &number) || number < kind->min ||
            number > kind->max)
            return error_set(error,
                             "\"%.*s\" will not do as the %s of channel %d; give numbers from %d "
                             "to %d %s, as in %s",
                             (int)MIN(length, 80), item, kind->noun, *count + 1, kind->min,
                             kind->max, kind->unit, kind->example);
        values[(*count)++] = (float)number;
    }
    return true;
}

static bool list_check(const struct list_kind *kind, const char *text, struct error *error)
{
    float values[CHANNELS_MAX];
    int count;
    return list_parse(kind, text, values, &count, error);
}

bool check_trims(const char *text, struct error *error)
{
    return list_check(&trims, text, error);
}

bool check_delays(const char *text, struct error *error)
{
    return list_check(&delays, text, error);
}

static bool list_read(const struct list_kind *kind, const char *text, const struct layout *layout,
                      float *values, struct error *error)
{
    int count;
    if (!list_parse(kind, text, values, &count, error))
        return false;
    if (count > layout->channels)
        return error_set(error,
                         "there are %d %ss, but the layout ends at channel %d; give at most one "
                         "for each channel, or choose another layout",
                         count, kind->noun, layout->channels);
    return true;
}

static bool check_crossover(float crossover_hz, const struct layout *layout, struct error *error)
{
    if (crossover_hz == 0)
        return true;
    if (crossover_hz < CROSSOVER_MIN_HZ)
        return error_set(error, "a crossover at %g Hz is too low; give %d or more, or 0 for none",
                         crossover_hz, CROSSOVER_MIN_HZ);
    for (int channel = 0; channel < layout->channels; channel++)
        if (layout->speakers[channel].role == SPEAKER_LFE)
            return true;
    return error_set(error,
                     "the crossover at %g Hz has no LFE channel to feed; choose 5.1, 7.1 or 7.1.4, "
                     "or layout = custom with speakers such as -30 30 lfe",
                     crossover_hz);
}

bool speaker_setup_init(struct speaker_setup *setup, const struct settings *settings,
                        const struct layout *layout, int *slot, struct error *error)
{
    *setup =
        (struct speaker_setup){.crossover_hz = settings_number(settings, PARAM_MIX_CROSSOVER_HZ)};
    *slot = PARAM_MIX_TRIMS_DB;
    if (!list_read(&trims, settings_text(settings, *slot), layout, setup->trims_db, error))
        return false;
    *slot = PARAM_MIX_DELAYS_MS;
    if (!list_read(&delays, settings_text(settings, *slot), layout, setup->delays_ms, error))
        return false;
    *slot = PARAM_MIX_CROSSOVER_HZ;
    return check_crossover(setup->crossover_hz, layout, error);
}
