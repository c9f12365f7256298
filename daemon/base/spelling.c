#include "base/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { LEAST_SHARED_START = 3 };

struct spelling spelling_begin(const char *word)
{
    const int length = (int)strnlen(word, ADDRESS_SIZE);
    return (struct spelling){.word = word, .distance = CLAMP(length / 3, 2, 5) + 1};
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][ADDRESS_SIZE] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
    const int length = (int)strlen(spelling->word), other = (int)strlen(candidate);
    if (length >= ADDRESS_SIZE || other >= ADDRESS_SIZE)
        return;
    int distance = abs(length - other);
    if (distance < spelling->distance)
        distance = edit_distance(spelling->word, length, candidate, other);
    /* A word that stops short, as "gain" for "gain_db", is a near miss whatever is left off. */
    if (length >= LEAST_SHARED_START && strncasecmp(spelling->word, candidate, length) == 0)
        distance = MIN(distance, 2);
    if (distance < spelling->distance) {
        spelling->distance = distance;
        memcpy(spelling->nearest, candidate, (size_t)other + 1);
    }
}
