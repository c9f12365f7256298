#include "config/state_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
