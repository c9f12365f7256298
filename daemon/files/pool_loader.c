#include "files/pool_loader.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "files/pool_scan.h"
#include "files/sound_names.h"
#include "schema/weights.h"

#define BYTES_PER_MB ((size_t)1 << 20)

/* A decoded clip under the name that one pool knows it by. */
struct named_clip {
    struct clip clip; /* first, so that a clip leads back to this */
    struct decoded_clip *decoded;
    char name[];
};

struct load {
    struct clip_store *store;
    const struct settings *settings;
    int member; /* of the pool in hand */
    int rate_hz;
    size_t limit_bytes, bytes_before;
    struct error *error;
};

static bool refuse_for_memory(const struct load *load, const char *name)
{
    const bool reloading = load->bytes_before > 0;
    return error_set(load->error,
                     "at %.300s the decoded clips pass the memory limit of %zu MB%s; raise "
                     "memory_mb in [clip], or use fewer or shorter files%s",
                     name, load->limit_bytes / BYTES_PER_MB,
                     reloading ? ", counting those loaded before" : "",
                     reloading ? ", or restart" : "");
}

static bool append_clip(const struct load *load, struct pool *pool, const char *name,
                        struct decoded_clip *decoded)
{
    if (pool->count == POOL_CLIPS_MAX) {
        clip_store_return(load->store, decoded);
        return error_set(load->error, "it holds more than %d files; split it into several pools",
                         POOL_CLIPS_MAX);
    }
    const size_t name_bytes = strlen(name) + 1;
    struct named_clip *named = malloc(sizeof *named + name_bytes);
    if (!named) {
        clip_store_return(load->store, decoded);
        return error_set(load->error, "the system is out of memory");
    }
    named->clip = decoded->clip;
    named->clip.name = memcpy(named->name, name, name_bytes);
    named->decoded = decoded;
    pool->clips[pool->count++] = &named->clip;
    pool->bytes += decoded->bytes;
    return true;
}

/* Folders of sounds also hold notes, pictures and the side files of DAWs. */
static bool deserves_warning(const char *name)
{
    const bool is_folder = name[strlen(name) - 1] == '/';
    return is_folder || sound_name_is_sound(name);
}

/* True also for a bad file, which is left out. */
static bool load_file(const struct load *load, struct pool *pool, const char *folder_path,
                      const char *name)
{
    if (clip_store_abandoned(load->store))
        return error_set(load->error, "the load was abandoned");
    char path[PATH_MAX], warning[PATH_MAX + sizeof(struct error) + 16];
    snprintf(path, sizeof path, "%s/%s", folder_path, name);
    struct decoded_clip *decoded;
    struct error cause;
    const enum POOL_CHANNELS channels =
        settings_integer(load->settings, PARAM_POOL_CHANNELS + load->member);
    switch (clip_store_borrow(load->store, path, load->rate_hz, channels, load->limit_bytes,
                              &decoded, &cause)) {
    case CLIP_DECODE_DONE:
        /* Shared clips need no room, but the limit may have been lowered. */
        return append_clip(load, pool, name, decoded) &&
               (clip_store_bytes_at_rate(load->store, load->rate_hz) <= load->limit_bytes ||
                refuse_for_memory(load, name));
    case CLIP_DECODE_BAD:
        if (deserves_warning(name)) {
            snprintf(warning, sizeof warning, "%s is skipped: %s", path, cause.text);
            clip_store_warn(load->store, warning);
        }
        return true;
    case CLIP_DECODE_NO_ROOM:
        return refuse_for_memory(load, name);
    default:
        *load->error = cause;
        return false;
    }
}

static bool load_files(const struct load *load, struct pool *pool, const char *path,
                       const struct pool_scan *folder)
{
    pool->clips = calloc(folder->count + 1, sizeof(const struct clip *));
    if (!pool->clips)
        return error_set(load->error, "the system is out of memory");
    for (int i = 0; i < folder->count; i++)
        if (!load_file(load, pool, path, folder->names[i]))
            return false;
    return pool->count > 0 ||
           error_set(load->error, "it holds no sound file%s; add WAV, FLAC, Ogg, MP3 or M4A files",
                     folder->count > 0 ? " that can be read" : "");
}

static bool load_folder(const struct load *load, struct pool *pool, const char *path)
{
    if (!path || !*path)
        return error_set(load->error,
                         "pool %s has no path; add path = FOLDER to [pool %s], or a generator",
                         pool->name, pool->name);
    struct pool_scan folder;
    const bool loaded = pool_scan_list(&folder, path, POOL_CLIPS_MAX, load->error) &&
                        load_files(load, pool, path, &folder);
    pool_scan_clear(&folder);
    return loaded || error_locate(load->error, "pool %s: %s", pool->name, path);
}

static void apply_rule(const struct load *load, const struct pool *pool, const char *what,
                       const struct weight_rule *rule, float *numbers)
{
    bool used = false;
    for (int i = 0; i < pool->count; i++)
        if (weight_rule_matches(rule, pool->clips[i]->name)) {
            numbers[i] = rule->number;
            used = true;
        }
    if (used)
        return;
    struct error warning;
    error_set(&warning, "pool %s: the %s for \"%.300s\" fits no file; check its spelling",
              pool->name, what, rule->pattern);
    clip_store_warn(load->store, warning.text);
}

/* A number for each clip. NULL when memory is short. */
static float *apply_rules(const struct load *load, const struct pool *pool, const char *what,
                          const char *rules, float otherwise)
{
    float *numbers = calloc(pool->count, sizeof *numbers);
    if (!numbers) {
        error_set(load->error, "the system is out of memory");
        return NULL;
    }
    for (int i = 0; i < pool->count; i++)
        numbers[i] = otherwise;
    for (struct weight_rule rule; weight_rule_next(&rules, &rule);)
        apply_rule(load, pool, what, &rule, numbers);
    return numbers;
}

static bool set_gains(const struct load *load, struct pool *pool, const char *rules)
{
    if (!*rules)
        return true;
    float *gains = apply_rules(load, pool, "gain", rules, 0);
    for (int i = 0; gains && i < pool->count; i++)
        gains[i] = db_to_gain(gains[i]);
    pool->gains = gains;
    return gains != NULL;
}

static bool weigh(const struct load *load, struct pool *pool, const char *rules)
{
    if (!*rules)
        return true;
    const float *weights = pool->weights = apply_rules(load, pool, "weight", rules, 1);
    if (!weights)
        return false;
    for (int i = 0; i < pool->count; i++)
        if (weights[i] > 0)
            return true;
    return error_set(load->error, "pool %s: every file weighs 0; give one a weight above 0",
                     pool->name);
}

static bool load_pool(const struct load *load, struct pool *pool, int *slot)
{
    const int member = load->member;
    memcpy(pool->name, load->settings->names[SCOPE_POOL][member], NAME_SIZE);
    pool->generator = settings_integer(load->settings, PARAM_POOL_GENERATOR + member);
    *slot = PARAM_POOL_PATH + member;
    const char *path = settings_text(load->settings, *slot);
    if (pool->generator != POOL_GENERATOR_NONE)
        return !path || !*path ||
               error_set(load->error, "pool %s has both a path and a generator; take one out",
                         pool->name);
    if (!load_folder(load, pool, path))
        return false;
    *slot = PARAM_POOL_WEIGHTS + member;
    if (!weigh(load, pool, settings_text(load->settings, *slot)))
        return false;
    *slot = PARAM_POOL_GAINS_DB + member;
    return set_gains(load, pool, settings_text(load->settings, *slot));
}

struct pools *pools_load(struct clip_store *store, const struct settings *settings, int rate_hz,
                         int *slot, struct error *error)
{
    const size_t limit_bytes = settings_integer(settings, PARAM_CLIP_MEMORY_MB) * BYTES_PER_MB;
    struct load load = {.store = store,
                        .settings = settings,
                        .rate_hz = rate_hz,
                        .limit_bytes = limit_bytes,
                        .bytes_before = clip_store_bytes_at_rate(store, rate_hz),
                        .error = error};
    struct pools *pools = calloc(1, sizeof *pools);
    bool loaded = pools || error_set(error, "the system is out of memory");
    *slot = PARAM_CLIP_MEMORY_MB;
    for (; pools && loaded && load.member < POOLS_MAX; load.member++)
        if (settings_has(settings, SCOPE_POOL, load.member))
            loaded = load_pool(&load, &pools->members[load.member], slot);
    if (!loaded) {
        pools_free(store, pools);
        return NULL;
    }
    clip_store_forget_mended(store);
    return pools;
}

bool pools_keep_all_clips(const struct pools *pools, const struct pools *former)
{
    for (int member = 0; member < POOLS_MAX; member++) {
        const struct pool *pool = &pools->members[member], *before = &former->members[member];
        for (int i = 0; i < before->count; i++) {
            const int found = pool_find(pool, before->clips[i]->name);
            if (found == NO_CLIP ||
                pool->clips[found]->channels[0] != before->clips[i]->channels[0])
                return false;
        }
    }
    return true;
}

void pools_free(struct clip_store *store, struct pools *pools)
{
    for (int member = 0; pools && member < POOLS_MAX; member++) {
        struct pool *pool = &pools->members[member];
        for (int i = 0; i < pool->count; i++) {
            struct named_clip *named = (struct named_clip *)pool->clips[i];
            clip_store_return(store, named->decoded);
            free(named);
        }
        free(pool->clips);
        free((float *)pool->weights);
        free((float *)pool->gains);
    }
    free(pools);
}
