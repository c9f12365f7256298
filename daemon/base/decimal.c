#include "base/decimal.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/typeset.h"

/* Holds the largest double with all its digits written out. */
enum { NUMBER_TEXT_SIZE = 512 };

enum { PLACES_MAX = 13 };

static int write_digits(bool negative, uint64_t digits, int places, char *text)
{
    char reversed[DECIMAL_SIZE];
    int count = 0, length = 0;
    for (; digits || count <= places; digits /= 10)
        reversed[count++] = (char)('0' + digits % 10);
    if (negative)
        text[length++] = '-';
    while (count) {
        if (count == places)
            text[length++] = '.';
        text[length++] = reversed[--count];
    }
    text[length] = '\0';
    return length;
}

int decimal_of_float(float number, char text[DECIMAL_SIZE])
{
    /* A log is mostly floats of ordinary size, and printf would be most of a render's time. */
    const float size = fabsf(number);
    double scale = 1;
    for (int places = 0; places <= PLACES_MAX && size < 1e9f; places++, scale *= 10) {
        const uint64_t digits = (uint64_t)llrint(size * scale);
        if ((float)((double)digits / scale) == size)
            return write_digits(number < 0, digits, places, text);
    }
    int length = 0;
    for (int digits = 6; digits <= 9 && (!length || strtof(text, NULL) != number); digits++)
        length = snprintf(text, DECIMAL_SIZE, "%.*g", digits, number);
    return length;
}

int decimal_of_double(double number, char text[DECIMAL_SIZE])
{
    int length = 0;
    for (int digits = 15; digits <= 17 && (!length || strtod(text, NULL) != number); digits++)
        length = snprintf(text, DECIMAL_SIZE, "%.*g", digits, number);
    return length;
}

bool number_parse(const char *text, double *number)
{
    char plain[NUMBER_TEXT_SIZE], *end;
    /* strtod alone would also take hexadecimal, "inf" and "nan". */
    if (!*text || !typeset_fold(plain, sizeof plain, text) ||
        strspn(plain, "0123456789+-.eE") != strlen(plain))
        return false;
    *number = strtod(plain, &end);
    return !*end && isfinite(*number);
}

bool has_comma_in_number(const char *text)
{
    const char *comma = strchr(text, ',');
    return comma && isdigit((unsigned char)comma[1]);
}
