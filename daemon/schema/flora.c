#include "schema/flora.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "schema/parameter.h"
#include "schema/text_forms.h"

enum { WEIGHT_MAX = 1000000, WORD_SIZE = 64 };

const struct plant_row plant_rows[PLANT_KIND_COUNT] = {
    [PLANT_CONIFER] = {"conifer", "pine", 15, true},
    [PLANT_BROADLEAF] = {"broadleaf", "oak", 12, true},
    [PLANT_BIRCH] = {"birch", NULL, 11, true},
    [PLANT_PALM] = {"palm", NULL, 9, true},
    [PLANT_SNAG] = {"snag", NULL, 8, true},
    [PLANT_CACTUS] = {"cactus", NULL, 4, false},
    [PLANT_BUSH] = {"bush", "shrub", 2, false},
    [PLANT_GRASS] = {"grass", NULL, 0.8f, false},
    [PLANT_FLOWER] = {"flower", NULL, 0.6f, false},
    [PLANT_ROCK] = {"rock", NULL, 1.6f, false},
};

static int find_kind(const char *word)
{
    for (int kind = 0; kind < PLANT_KIND_COUNT; kind++) {
        const struct plant_row *row = &plant_rows[kind];
        if (strcasecmp(word, row->name) == 0 || (row->alias && strcasecmp(word, row->alias) == 0))
            return kind;
    }
    return -1;
}

static bool refuse_kind(const char *word, struct error *error)
{
    char kinds[PLANT_KIND_COUNT * NAME_SIZE];
    size_t used = 0;
    for (int kind = 0; kind < PLANT_KIND_COUNT; kind++)
        used += snprintf(kinds + used, sizeof kinds - used, "%s%s", kind ? ", " : "",
                         plant_rows[kind].name);
    return error_set(error, "\"%s\" is not a kind of plant; use %s", word, kinds);
}

/* Copies the next word without taking it, and returns the text after it. */
static const char *peek_word(const char *text, char word[WORD_SIZE])
{
    const char *start;
    size_t length = list_next(&text, " \t,;:=", &start);
    if (length >= WORD_SIZE)
        length = WORD_SIZE - 1;
    memcpy(word, start, length);
    word[length] = '\0';
    return text;
}

bool flora_parse(const char *text, float weights[PLANT_KIND_COUNT], struct error *error)
{
    char word[WORD_SIZE];
    memset(weights, 0, PLANT_KIND_COUNT * sizeof *weights);
    for (text = peek_word(text, word); *word;) {
        const int kind = find_kind(word);
        if (kind < 0)
            return refuse_kind(word, error);
        double weight = 1;
        text = peek_word(text, word);
        if (*word && !isalpha((unsigned char)*word)) {
            if (!number_parse(word, &weight) || weight < 0 || weight > WEIGHT_MAX)
                return error_set(error, "\"%s\" is not a weight for %s; use a number from 0 to %d",
                                 word, plant_rows[kind].name, WEIGHT_MAX);
            text = peek_word(text, word);
        }
        weights[kind] += (float)weight;
    }
    return true;
}

bool check_flora(const char *text, struct error *error)
{
    float weights[PLANT_KIND_COUNT];
    return flora_parse(text, weights, error);
}
