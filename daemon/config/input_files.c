#include "config/input_files.h"

#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "schema/address.h"

static bool check_is_not_written(const struct options *options, const char *path,
                                 struct error *error)
{
    if (!path_same_file(options->out, path) && !path_same_file(options->log, path) &&
        !path_same_file(options->export_path, path))
        return true;
    return error_set(error, "%s would be overwritten; give the output another name", path);
}

static bool add_named_file(struct options *options, const char *name, const char *path,
                           struct error *error)
{
    struct named_files *files = &options->named_files;
    if (!*path)
        return error_set(error, "the FILE is empty; write it as %s=%s.wav", name, name);
    if (named_files_find(files, name) >= 0)
        return error_set(error, "the input %s has a file already; give it one", name);
    struct named_file *file = &files->list[files->count++];
    memcpy(file->name, name, NAME_SIZE);
    file->path = path;
    return check_is_not_written(options, path, error);
}

static bool sort_file(struct options *options, const struct settings *settings, const char *text,
                      struct error *error)
{
    const size_t length = strcspn(text, "=");
    if (text[length] && length < NAME_SIZE) {
        char name[NAME_SIZE] = "";
        memcpy(name, text, length);
        const char *path = text + length + 1;
        const int member = settings_find(settings, SCOPE_INPUT, name);
        if (member >= 0)
            return add_named_file(options, settings->names[SCOPE_INPUT][member], path, error);
        if (access(text, F_OK) != 0 && access(path, F_OK) == 0)
            return address_explain_member(settings, SCOPE_INPUT, name, error);
    }
    options->input = text;
    return check_is_not_written(options, text, error);
}

bool input_files_sort(struct options *options, const struct settings *settings, struct error *error)
{
    for (int i = 0; i < options->input_text_count; i++)
        if (!sort_file(options, settings, options->input_texts[i], error))
            return error_locate(error, "--input %.160s", options->input_texts[i]);
    return true;
}
