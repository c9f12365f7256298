#include "run/render_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/path.h"
#include "schema/buses.h"

/* Without --out, the main outputs are a stem too. */
static bool name_file(struct render_files *files, const struct options *options,
                      const struct settings *settings, int set, struct error *error)
{
    if (set == MAIN_OUTPUT_SET && options->out)
        files->paths[set] = strdup(options->out);
    else if (asprintf(&files->paths[set], "%s/%s.wav", options->stems,
                      buses_set_name(settings, set)) < 0)
        files->paths[set] = NULL;
    return files->paths[set] || error_set(error, "out of memory");
}

static bool check_stem(const char *path, const struct options *options, struct error *error)
{
    const char *const others[] = {options->out, options->log, options->input, options->script,
                                  options->config.path};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (path_same_file(path, others[i]))
            return error_set(error, "--stems would overwrite %s; give another folder", others[i]);
    for (int i = 0; i < options->named_files.count; i++)
        if (path_same_file(path, options->named_files.list[i].path))
            return error_set(error, "--stems would overwrite %s; give another folder", path);
    return true;
}

static bool make_stems_folder(const char *folder, int bus_count, struct error *error)
{
    if (!bus_count)
        return error_set(error, "--stems needs a bus; add a section [bus NAME], and send a pool or "
                                "the birds to it with bus = NAME");
    return path_make_folder(folder) ||
           error_set(error, "--stems: cannot make the folder %s: %s", folder, strerror(errno));
}

bool render_files_open(struct render_files *files, const struct options *options,
                       const struct settings *settings, int channels, double seconds,
                       struct error *error)
{
    const int bus_count = buses_count(settings);
    const int count = options->stems ? 1 + bus_count : 1;
    const int first_stem = options->out ? 1 : 0;
    files->channels = channels;
    if (options->stems && !make_stems_folder(options->stems, bus_count, error))
        return false;
    if (bus_count && !options->stems)
        log_print(LOG_LEVEL_WARNING,
                  "--out leaves out what goes to buses; add --stems DIR for that");
    for (int set = 0; set < count; set++)
        if (!name_file(files, options, settings, set, error) ||
            (set >= first_stem && !check_stem(files->paths[set], options, error)))
            return false;
    for (int set = 0; set < count; set++) {
        /* Only once the file of --out exists can it be told from a stem. */
        if (set >= first_stem && !check_stem(files->paths[set], options, error))
            return false;
        files->writers[set] = sound_writer_open(files->paths[set], settings, channels,
                                                options->rate_hz, seconds, error);
        if (!files->writers[set])
            return false;
    }
    return true;
}

bool render_files_write(struct render_files *files, float *const *outputs, int frames,
                        struct error *error)
{
    for (int set = 0; set < COUNT_OF(files->writers) && files->writers[set]; set++)
        if (!sound_writer_write(files->writers[set], outputs + set * files->channels, frames,
                                error))
            return false;
    return true;
}

bool render_files_close(struct render_files *files, struct error *error)
{
    struct error later;
    bool good = true;
    for (int set = 0; set < COUNT_OF(files->writers); set++) {
        good &= sound_writer_close(files->writers[set], good ? error : &later);
        free(files->paths[set]);
    }
    return good;
}
