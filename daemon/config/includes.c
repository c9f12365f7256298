#include "config/includes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/path.h"

/* A file whose entries are being taken. */
struct open_file {
    int file, next;
    struct ini_entries entries;
};

char *includes_resolve(const char *file_path, const char *text)
{
    char *folder = path_folder(file_path);
    char *path = folder ? path_absolute(text, folder) : NULL;
    free(folder);
    return path;
}

static int find_file(const struct includes *includes, const char *path)
{
    for (int file = 0; file < includes->count; file++)
        if (path_same_file(includes->paths[file], path))
            return file;
    return -1;
}

/* A pipe or a device might never end. */
static bool check_regular(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s: cannot be read: %s", path, strerror(errno));
    return S_ISREG(status.st_mode) ||
           error_set(error, "%s is not a file; include each config file by its name", path);
}

/* Adds the file that the entry names, and reads it into `text`. One that has been read to its end
 * before is passed over, and leaves `text` empty. */
static bool read_included(struct includes *includes, const struct ini_entry *entry,
                          struct text_file *text, struct error *error)
{
    const char *name = ini_file_value(entry->value, COMMENT_AFTER_BLANK, error);
    if (!name)
        return false;
    if (!*name)
        return error_set(error, "the file is missing; write include = FILE");
    char *path = includes_resolve(includes->paths[entry->file], name);
    if (!path)
        return error_set(error, "out of memory");
    const int known = find_file(includes, path);
    bool good = true;
    if (known >= 0 && includes->is_open[known])
        good = error_set(error, "%s would include itself; take this line out", path);
    else if (known < 0 && includes->count == CONFIG_FILES_MAX)
        good = error_set(error, "%s is one too many; at most %d files fit", path, CONFIG_FILES_MAX);
    else if (known < 0)
        good = check_regular(path, error) && text_file_read(text, path, CONFIG_BYTES_MAX, error);
    if (!good || known >= 0) {
        free(path);
        return good;
    }
    includes->paths[includes->count] = path;
    includes->bytes[includes->count++] = text->bytes;
    return true;
}

/* For the file that was added last. */
static bool begin_file(struct includes *includes, struct text_file *text, struct open_file *opened,
                       struct error *error)
{
    *opened = (struct open_file){.file = includes->count - 1};
    includes->is_open[opened->file] = true;
    return ini_file_parse(text, &opened->entries, error) ||
           error_locate(error, "%s:%d", includes->paths[opened->file], text->line_number);
}

bool includes_read(struct includes *includes, struct text_file *file, const char *path,
                   struct error *error)
{
    struct open_file stack[CONFIG_FILES_MAX];
    int depth = 0;
    includes->paths[includes->count++] = strdup(path);
    if (!includes->paths[0])
        return error_set(error, "out of memory");
    bool good = begin_file(includes, file, &stack[depth++], error);
    while (depth > 0) {
        struct open_file *top = &stack[depth - 1];
        if (!good || top->next == top->entries.count) {
            includes->is_open[top->file] = false;
            free(top->entries.list);
            depth--;
            continue;
        }
        struct ini_entry *entry = &top->entries.list[top->next++];
        struct text_file text = {0};
        entry->file = top->file;
        if (strcasecmp(entry->key, "include") == 0)
            good = read_included(includes, entry, &text, error) || error_locate(error, "include");
        else
            good = ini_entries_append(&includes->entries, entry, error);
        if (!good)
            error_locate(error, "%s:%d", includes->paths[top->file], entry->line);
        else if (text.bytes)
            good = begin_file(includes, &text, &stack[depth++], error);
    }
    return good;
}

void includes_clear(struct includes *includes)
{
    for (int file = 0; file < includes->count; file++) {
        free(includes->paths[file]);
        free(includes->bytes[file]);
    }
    free(includes->entries.list);
}
