#include "files/pool_scan.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "files/sound_names.h"

/* A path that names a home folder by mistake is refused after this many entries. */
enum { ENTRIES_MAX = 200000 };

/* What may hold sound that is not meant to play, and a drive's own folders. */
static const char *const passed_over[] = {
    ".*", "*~", "*.bak", "$RECYCLE.BIN", "@eaDir", "lost+found", "System Volume Information"};

struct walk {
    struct pool_scan *scan;
    int capacity, entries, sounds, sounds_max;
    size_t root_length;
    struct error *error;
};

static bool is_passed_over(const char *name)
{
    for (int i = 0; i < COUNT_OF(passed_over); i++)
        if (fnmatch(passed_over[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool add_name(struct walk *walk, const FTSENT *entry, const char *ending)
{
    struct pool_scan *scan = walk->scan;
    if (sound_name_is_sound(entry->fts_name) && ++walk->sounds > walk->sounds_max)
        return error_set(walk->error, "it holds more than %d files; split it into several pools",
                         walk->sounds_max);
    if (scan->count == walk->capacity) {
        walk->capacity = 2 * walk->capacity + 64;
        char **names = reallocarray(scan->names, walk->capacity, sizeof *names);
        if (!names)
            return error_set(walk->error, "out of memory");
        scan->names = names;
    }
    const char *name = entry->fts_path + walk->root_length;
    name += strspn(name, "/");
    if (asprintf(&scan->names[scan->count], "%s%s", name, ending) < 0)
        return error_set(walk->error, "out of memory");
    scan->count++;
    return true;
}

static bool visit(struct walk *walk, FTS *tree, FTSENT *entry)
{
    const bool unreadable = entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR;
    if (entry->fts_level == FTS_ROOTLEVEL)
        return !unreadable ||
               error_set(walk->error, "%s; check who may read it", strerror(entry->fts_errno));
    if (is_passed_over(entry->fts_name)) {
        fts_set(tree, entry, FTS_SKIP);
        return true;
    }
    if (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC)
        return true;
    if (++walk->entries > ENTRIES_MAX)
        return error_set(walk->error, "it holds more than %d entries; name a folder of sounds",
                         ENTRIES_MAX);
    if (entry->fts_pathlen >= PATH_MAX - 1)
        return error_set(walk->error, "a path in it is longer than %d bytes; shorten it",
                         PATH_MAX - 2);
    return entry->fts_info == FTS_D || add_name(walk, entry, unreadable ? "/" : "");
}

static bool walk_tree(struct walk *walk, const char *path)
{
    char *const roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return error_set(walk->error, "%s; give a folder of sound files", strerror(errno));
    bool good = true;
    for (FTSENT *entry; good && (entry = fts_read(tree));)
        good = visit(walk, tree, entry);
    if (good && errno != 0)
        good = error_set(walk->error, "%s; check the folder", strerror(errno));
    fts_close(tree);
    return good;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool pool_scan_list(struct pool_scan *scan, const char *path, int sounds_max, struct error *error)
{
    *scan = (struct pool_scan){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s; give a folder of sound files", strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "it is not a folder; give the folder that holds the sounds");
    struct walk walk = {
        .scan = scan, .sounds_max = sounds_max, .root_length = strlen(path), .error = error};
    if (!walk_tree(&walk, path))
        return false;
    if (scan->count > 0)
        qsort(scan->names, scan->count, sizeof(char *), compare_names);
    return true;
}

void pool_scan_clear(struct pool_scan *scan)
{
    for (int i = 0; i < scan->count; i++)
        free(scan->names[i]);
    free(scan->names);
    *scan = (struct pool_scan){0};
}
