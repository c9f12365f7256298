#include "engine/pools/clip_names.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Events keep a pointer to their text, so these cannot be spelt out on the spot. */
static const char *const generator_names[] = {
    [POOL_GENERATOR_WIND] = "wind",       [POOL_GENERATOR_RAIN] = "rain",
    [POOL_GENERATOR_SURF] = "surf",       [POOL_GENERATOR_CRICKETS] = "crickets",
    [POOL_GENERATOR_STREAM] = "stream",   [POOL_GENERATOR_FIRE] = "fire",
    [POOL_GENERATOR_THUNDER] = "thunder",
};

/* Closest first. */
enum match { MATCH_PATH, MATCH_FILE_NAME, MATCH_NONE };

int clip_names_count(const struct pool *pool)
{
    return pool->generator ? 1 : pool->count;
}

const char *clip_names_at(const struct pool *pool, int clip)
{
    return pool->generator ? generator_names[pool->generator] : pool->clips[clip]->name;
}

int clip_names_find(const struct pool *pool, const char *name)
{
    if (!pool->generator)
        return pool_find(pool, name);
    return strcmp(name, generator_names[pool->generator]) == 0 ? 0 : NO_CLIP;
}

static int folded(char letter)
{
    return letter == '\\' ? '/' : tolower((unsigned char)letter);
}

static bool is_alike(const char *name, const char *typed)
{
    for (; *typed; name++, typed++)
        if (folded(*name) != folded(*typed))
            return false;
    return !*name || (*name == '.' && !strpbrk(name + 1, "./"));
}

static enum match match_of(const char *name, const char *typed)
{
    if (is_alike(name, typed))
        return MATCH_PATH;
    const char *slash = strrchr(name, '/');
    return slash && is_alike(slash + 1, typed) ? MATCH_FILE_NAME : MATCH_NONE;
}

int clip_names_match(const struct pool *pool, const char *typed, int *clip)
{
    *clip = pool_find(pool, typed);
    if (*clip != NO_CLIP)
        return 1;
    enum match closest = MATCH_FILE_NAME;
    int count = 0;
    for (int i = 0; i < pool->count; i++) {
        const enum match match = match_of(pool->clips[i]->name, typed);
        if (match > closest)
            continue;
        count = match < closest ? 1 : count + 1;
        closest = match;
        *clip = i;
    }
    return count;
}
