#include "terrain/biome_list.h"

#include <string.h>
#include <strings.h>

#include "base/typeset.h"
#include "schema/text_forms.h"
#include "terrain/biome.h"

#define SEPARATORS ", \t"

static bool is_name(const char *item, size_t length, const char *name)
{
    return length == strlen(name) && strncasecmp(item, name, length) == 0;
}

static bool is_biome(const char *item, size_t length, const struct biomes *biomes)
{
    for (int i = 0; i < biomes->count; i++)
        if (is_name(item, length, biomes->list[i].name))
            return true;
    return false;
}

static bool explain(const char *item, size_t length, const struct biomes *biomes,
                    struct error *error)
{
    char names[BIOMES_MAX * (NAME_SIZE + 2)], *end = names;
    for (int i = 0; i < biomes->count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), biomes->list[i].name);
    return error_set(error, "there is no biome \"%.*s\"; give some of %s",
                     length < NAME_SIZE ? (int)length : NAME_SIZE, item, names);
}

bool biome_list_check(const char *list, const struct settings *settings, struct error *error)
{
    struct biomes biomes = {0};
    biomes_init(&biomes, settings, 0);
    char folded[CONFIG_TEXT_SIZE];
    typeset_fold(folded, sizeof folded, list);
    const char *rest = folded, *item;
    for (size_t length; (length = list_next(&rest, SEPARATORS, &item)) > 0;)
        if (!is_biome(item, length, &biomes))
            return explain(item, length, &biomes, error);
    return true;
}

bool biome_list_has(const char *list, const char *biome)
{
    char folded[CONFIG_TEXT_SIZE];
    typeset_fold(folded, sizeof folded, list);
    const char *rest = folded, *item;
    for (size_t length; (length = list_next(&rest, SEPARATORS, &item)) > 0;)
        if (is_name(item, length, biome))
            return true;
    return false;
}
