#include "config/state_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/decimal.h"
#include "base/draft.h"
#include "base/path.h"
#include "schema/text_forms.h"

void state_folder_path(const char *folder, const char *name, const char *kind, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s.%s", folder, name, kind);
}

/* Cuts the ending off the file's name. */
static bool name_of_file(char *file_name, const char *kind, char name[NAME_SIZE])
{
    struct error ignored;
    char *dot = strrchr(file_name, '.');
    if (!dot || strcmp(dot + 1, kind) != 0)
        return false;
    *dot = '\0';
    return name_parse(file_name, name, &ignored) && strcmp(file_name, name) == 0;
}

bool state_folder_list(const char *folder, const char *kind, struct saved_names *saved,
                       struct error *error)
{
    struct dirent **files;
    *saved = (struct saved_names){0};
    const int count = scandir(folder, &files, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ||
               error_set(error, "%s: cannot be read: %s", folder, strerror(errno));
    saved->names = calloc((size_t)count + 1, sizeof *saved->names);
    for (int i = 0; i < count; i++) {
        if (saved->names && name_of_file(files[i]->d_name, kind, saved->names[saved->count]))
            saved->count++;
        free(files[i]);
    }
    free((void *)files);
    return saved->names || error_set(error, "out of memory");
}

bool state_folder_save(const char *folder, const char *name, const char *kind,
                       void (*print)(const void *content, FILE *out), const void *content,
                       struct error *error)
{
    char path[PATH_MAX];
    struct draft draft;
    state_folder_path(folder, name, kind, path);
    if (path_make_folder(folder) && draft_open(&draft, path)) {
        print(content, draft.out);
        if (draft_commit(&draft, DRAFT_SYNCED))
            return true;
    }
    return error_set(error, "cannot save %s: %s; any earlier file is unchanged", path,
                     strerror(errno));
}

bool state_folder_delete(const char *folder, const char *name, const char *kind,
                         struct error *error)
{
    char path[PATH_MAX];
    state_folder_path(folder, name, kind, path);
    if (unlink(path) == 0)
        return true;
    if (errno == ENOENT)
        return error_set(error, "there is no saved %s %s; /%s/list names them", kind, path, kind);
    return error_set(error, "cannot delete %s: %s", path, strerror(errno));
}

bool state_folder_check_version(const struct ini_entries *entries, const char *kind, int newest,
                                struct error *error)
{
    char key[INI_WORD_SIZE];
    const char *text = NULL;
    double version;
    snprintf(key, sizeof key, VERSION_PREFIX "%s", kind);
    if (entries->count && strcasecmp(entries->list[0].key, key) == 0)
        text = ini_file_value(entries->list[0].value, COMMENT_ANYWHERE, error);
    if (!text || !number_parse(text, &version) || version < 1)
        return error_set(error, "this is not a saved %s: it does not start with \"%s = 1\"", kind,
                         key);
    return version <= newest ||
           error_set(error,
                     "the %s is of format %g, from a newer release; this one reads up to format %d",
                     kind, version, newest);
}
