#include "schema/calendar.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/typeset.h"
#include "schema/parameter.h"

enum { MONTHS_PER_YEAR = 12, SHORTEST_WEEKDAY_NAME = 2, NO_WEEKDAY = -1 };

#define EN_DASH "\u2013"

static int leap_days_before(int year)
{
    return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

static int days_in_month(int year, int month)
{
    static const int days[MONTHS_PER_YEAR] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (month == 2)
        return days[1] + leap_days_before(year + 1) - leap_days_before(year);
    return days[month - 1];
}

int calendar_date(int year, int month, int day)
{
    assert(month >= 1 && month <= MONTHS_PER_YEAR);
    int date = 365 * (year - 1970) + leap_days_before(year) - leap_days_before(1970) + day - 1;
    for (int earlier = 1; earlier < month; earlier++)
        date += days_in_month(year, earlier);
    return date;
}

int calendar_weekday(int date)
{
    const int thursday = 3; /* 1 January 1970 */
    return (date % DAYS_PER_WEEK + DAYS_PER_WEEK + thursday) % DAYS_PER_WEEK;
}

/* Steps past a number and the character after it. Returns 0 if they are not there. */
static int take_field(const char **text, size_t fewest_digits, size_t most_digits, char after)
{
    const size_t digits = strspn(*text, "0123456789");
    if (digits < fewest_digits || digits > most_digits || (*text)[digits] != after)
        return 0;
    const int number = (int)strtol(*text, NULL, 10);
    *text += after ? digits + 1 : digits;
    return number;
}

bool calendar_parse_date(const char *text, int *date)
{
    const int year = take_field(&text, 4, 4, '-');
    const int month = take_field(&text, 1, 2, '-');
    const int day = take_field(&text, 1, 2, '\0');
    if (year < 1 || month < 1 || month > MONTHS_PER_YEAR || day < 1 ||
        day > days_in_month(year, month))
        return false;
    *date = calendar_date(year, month, day);
    return true;
}

bool check_date(const char *text, struct error *error)
{
    int date;
    return !*text || calendar_parse_date(text, &date) ||
           error_set(error,
                     "\"%.80s\" is not a date; write the year, month and day, as 2027-06-21, or "
                     "nothing for today",
                     text);
}

static const char *skip_blanks(const char *text)
{
    return text + blanks_length(text);
}

/* Steps past a weekday's name, or the start of one, and the blanks round it. */
static int take_weekday(const char **text)
{
    static const char *const names[DAYS_PER_WEEK] = {"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday"};
    const char *word = skip_blanks(*text);
    size_t length = 0;
    while (isalpha((unsigned char)word[length]))
        length++;
    *text = skip_blanks(word + length);
    for (int weekday = 0; length >= SHORTEST_WEEKDAY_NAME && weekday < DAYS_PER_WEEK; weekday++)
        if (strncasecmp(word, names[weekday], length) == 0)
            return weekday;
    return NO_WEEKDAY;
}

/* Steps past what joins the two ends of a range of days, if that is next. */
static bool take_dash(const char **text)
{
    static const char *const dashes[] = {"-", EN_DASH, "to "};
    for (int i = 0; i < COUNT_OF(dashes); i++) {
        if (strncasecmp(*text, dashes[i], strlen(dashes[i])) == 0) {
            *text += strlen(dashes[i]);
            return true;
        }
    }
    return false;
}

bool calendar_parse_weekdays(const char *text, unsigned *weekdays, struct error *error)
{
    text = skip_blanks(text);
    *weekdays = *text ? 0 : EVERY_WEEKDAY;
    while (*text) {
        const char *item = text;
        const int first = take_weekday(&text);
        const int last = take_dash(&text) ? take_weekday(&text) : first;
        if (first == NO_WEEKDAY || last == NO_WEEKDAY)
            return error_set(error,
                             "\"%.*s\" is not a weekday or a range of them; write them as mon, "
                             "wed, fri-sun",
                             CLAMP((int)strcspn(item, ","), 1, 80), item);
        *weekdays |= 1U << last;
        for (int weekday = first; weekday != last; weekday = (weekday + 1) % DAYS_PER_WEEK)
            *weekdays |= 1U << weekday;
        if (*text == ',')
            text = skip_blanks(text + 1);
    }
    return true;
}

bool check_weekdays(const char *text, struct error *error)
{
    unsigned weekdays;
    return calendar_parse_weekdays(text, &weekdays, error);
}
