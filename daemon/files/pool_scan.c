#include "files/pool_scan.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/numbers.h"

/* A path that names a home folder by mistake is refused after this many entries. */
enum { ENTRIES_MAX = 200000, DEPTH_MAX = 32 };

static const char *const side_endings[] = {
    /* Peaks, analyses and projects. */
    ".asd", ".reapeaks", ".reapindex", ".pk", ".pkf", ".peak", ".sfk", ".sfl", ".ovw", ".gpk",
    ".wfm", ".xmp", ".als", ".alc", ".rpp", ".rpp-bak", ".aup", ".aup3", ".ardour", ".sfz", ".cue",
    ".m3u", ".m3u8", ".pls", ".bak", "~",
    /* Notes and pictures. */
    ".txt", ".md", ".rtf", ".pdf", ".nfo", ".log", ".csv", ".tsv", ".xls", ".xlsx", ".json", ".xml",
    ".html", ".url", ".md5", ".conf", ".jpg", ".jpeg", ".png", ".gif", ".webp",
    /* File managers. */
    ".db", ".ini", "Icon\r", "Zone.Identifier"};
static const char *const side_names[] = {
    "__MACOSX", "@eaDir",  "lost+found", "$RECYCLE.BIN", "README",
    "LICENSE",  "LICENCE", "COPYING",    "CREDITS",      "System Volume Information"};

struct walk {
    struct pool_scan *folder;
    int most, entries, depth;
    size_t root_length;
    char path[PATH_MAX];
    struct stat ancestors[DEPTH_MAX];
    struct error *error;
};

static bool is_hidden(const char *name)
{
    for (int i = 0; i < COUNT_OF(side_names); i++)
        if (strcasecmp(name, side_names[i]) == 0)
            return true;
    return name[0] == '.';
}

static bool is_side_file(const char *name)
{
    const size_t length = strlen(name);
    for (int i = 0; i < COUNT_OF(side_endings); i++) {
        const size_t ending = strlen(side_endings[i]);
        if (length >= ending && strcasecmp(name + length - ending, side_endings[i]) == 0)
            return true;
    }
    return false;
}

static bool add_name(struct walk *walk)
{
    struct pool_scan *folder = walk->folder;
    if (folder->count == walk->most)
        return error_set(walk->error, "it holds more than %d files; split it into several pools",
                         walk->most);
    folder->names[folder->count] = strdup(walk->path + walk->root_length + 1);
    if (!folder->names[folder->count])
        return error_set(walk->error, "out of memory");
    folder->count++;
    return true;
}

static bool is_ancestor(const struct walk *walk, const struct stat *status)
{
    for (int i = 0; i < walk->depth; i++)
        if (walk->ancestors[i].st_dev == status->st_dev &&
            walk->ancestors[i].st_ino == status->st_ino)
            return true;
    return false;
}

static bool walk_folder(struct walk *walk, const struct stat *status);

static bool walk_entry(struct walk *walk, size_t parent_length, const char *name)
{
    if (++walk->entries > ENTRIES_MAX)
        return error_set(walk->error, "it holds more than %d entries; name a folder of sounds",
                         ENTRIES_MAX);
    const size_t room = sizeof walk->path - parent_length;
    if ((size_t)snprintf(walk->path + parent_length, room, "/%s", name) >= room)
        return error_set(walk->error, "a path in it is longer than %d bytes; shorten it",
                         PATH_MAX - 1);
    struct stat status;
    if (stat(walk->path, &status) == 0 && S_ISDIR(status.st_mode))
        return is_ancestor(walk, &status) || walk_folder(walk, &status);
    return is_side_file(name) || add_name(walk);
}

static bool walk_folder(struct walk *walk, const struct stat *status)
{
    if (walk->depth == DEPTH_MAX)
        return error_set(walk->error, "its subfolders are more than %d deep; flatten them",
                         DEPTH_MAX - 1);
    DIR *listing = opendir(walk->path);
    if (!listing && walk->depth > 0)
        return add_name(walk);
    if (!listing)
        return error_set(walk->error, "%s; check who may read it", strerror(errno));
    walk->ancestors[walk->depth++] = *status;
    const size_t length = strlen(walk->path);
    bool good = true;
    for (const struct dirent *entry; good && (entry = readdir(listing));)
        good = is_hidden(entry->d_name) || walk_entry(walk, length, entry->d_name);
    walk->depth--;
    closedir(listing);
    return good;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool pool_scan_list(struct pool_scan *folder, const char *path, int most, struct error *error)
{
    *folder = (struct pool_scan){.names = calloc(most, sizeof(char *))};
    if (!folder->names)
        return error_set(error, "out of memory");
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s; give a folder of sound files", strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "it is not a folder; give the folder that holds the sounds");
    struct walk walk = {folder, most, .root_length = strlen(path), .error = error};
    snprintf(walk.path, sizeof walk.path, "%s", path);
    if (!walk_folder(&walk, &status))
        return false;
    qsort(folder->names, folder->count, sizeof(char *), compare_names);
    return true;
}

void pool_scan_clear(struct pool_scan *folder)
{
    for (int i = 0; i < folder->count; i++)
        free(folder->names[i]);
    free(folder->names);
    *folder = (struct pool_scan){0};
}
