#include "config/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/path.h"

enum option_id {
    OPTION_RENDER,
    OPTION_CHECK,
    OPTION_EXPORT,
    OPTION_CONFIG,
    OPTION_NO_CONFIG,
    OPTION_SET,
    OPTION_SEED,
    OPTION_PORT,
    OPTION_BIND,
    OPTION_TARGET,
    OPTION_INPUT,
    OPTION_SCRIPT,
    OPTION_LOG,
    OPTION_FILTER,
    OPTION_OUT,
    OPTION_STEMS,
    OPTION_DURATION,
    OPTION_RATE,
    OPTION_PERIOD,
    OPTION_CHUNKS,
    OPTION_STATE_DIR,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

static const struct option_row rows[OPTION_COUNT] = {
    [OPTION_RENDER] = {"--render", NULL, "Run as fast as possible, with no JACK and no socket"},
    [OPTION_CHECK] = {"--check", NULL, "Read the config and the pools, print every setting, exit"},
    [OPTION_EXPORT] = {"--export", "FILE", "Write the terrain as a mesh or a height map, exit"},
    [OPTION_CONFIG] = {"--config", "FILE", "The config to read (also -c)", .letter = 'c'},
    [OPTION_NO_CONFIG] = {"--no-config", NULL, "The built-in defaults alone: no pools, no targets"},
    [OPTION_SET] = {"--set", "ADDRESS=VALUE", "Set a parameter after the config; repeatable"},
    [OPTION_SEED] = {"--seed", "N", "The world's seed, 0 to 16777215"},
    [OPTION_PORT] = {"--port", "N", "The UDP port for commands (7770)"},
    [OPTION_BIND] = {"--bind", "ADDR", "The address for commands (127.0.0.1)"},
    [OPTION_TARGET] = {"--target", "HOST:PORT", "Send to this client too; repeatable"},
    [OPTION_INPUT] = {"--input", "FILE",
                      "The music, or NAME=FILE for a named input; live, it loops"},
    [OPTION_SCRIPT] = {"--script", "FILE", "Timed commands, in the log format"},
    [OPTION_LOG] = {"--log", "FILE", "Write what a target would be sent; - is standard output"},
    [OPTION_FILTER] = {"--filter", "P1,P2", "Log only addresses at or under these prefixes"},
    [OPTION_OUT] = {"--out", "FILE", "Render: write the daemon's own sound"},
    [OPTION_STEMS] = {"--stems", "DIR", "Render: write NAME.wav there for each [bus NAME]"},
    [OPTION_DURATION] = {"--duration", "SECONDS", "Render: the length (the input's)",
                         .value = OPTION_VALUE_NUMBER, .max = 1e9},
    [OPTION_RATE] = {"--rate", "HZ", "Render: the sample rate (48000)",
                     .value = OPTION_VALUE_INTEGER, .min = RATE_MIN_HZ, .max = RATE_MAX_HZ},
    [OPTION_PERIOD] = {"--period", "FRAMES",
                       "Render: the block size, which never changes the result",
                       .value = OPTION_VALUE_INTEGER, .min = 1, .max = PERIOD_FRAMES_MAX},
    [OPTION_CHUNKS] = {"--chunks", "COL,ROW,COLS,ROWS",
                       "Export: the first chunk and how many (-2,-2,4,4)"},
    [OPTION_STATE_DIR] = {"--state-dir", "DIR",
                          "Where saved states live ($XDG_STATE_HOME/terrasong)"},
    [OPTION_HELP] = {"--help", NULL, "Print this (also -h)", .letter = 'h'},
    [OPTION_VERSION] = {"--version", NULL, "Print the version"},
};

const struct option_table daemon_options = {
    .rows = rows, .count = OPTION_COUNT, .abbreviates = true};

/* The options that stand for a parameter. */
static const char *const addresses[OPTION_COUNT] = {
    [OPTION_SEED] = "/seed/world", [OPTION_PORT] = "/osc/port", [OPTION_BIND] = "/osc/bind"};

void options_print_help(FILE *out)
{
    fputs("Usage: terrasongd [OPTION]...\n"
          "Listens to music through JACK, plays a soundscape, and sends a world over OSC.\n\n",
          out);
    option_print_help(&daemon_options, out);
    fputs("\nThe config is $XDG_CONFIG_HOME/terrasong/terrasong.conf, else " SYSCONFDIR
          "/terrasong/terrasong.conf.\n",
          out);
}

static bool read_chunks(char *text, struct chunk_area *area, struct error *error)
{
    int *const fields[] = {&area->column, &area->row, &area->columns, &area->rows};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        const char *word = strsep(&text, ",");
        if (!word || (text && i == COUNT_OF(fields) - 1))
            return error_set(error,
                             "give four numbers, as in -2,-2,4,4: column, row, columns and rows");
        const bool is_count = fields[i] == &area->columns || fields[i] == &area->rows;
        const struct option_row form = {.value = OPTION_VALUE_INTEGER,
                                        .min = is_count ? 1 : -CHUNK_INDEX_MAX,
                                        .max = CHUNK_INDEX_MAX};
        double number;
        if (!option_read_number(&form, word, &number, error))
            return false;
        *fields[i] = (int)number;
    }
    return true;
}

static bool add_parameter(struct options *options, enum option_id id, char *text,
                          struct error *error)
{
    struct config_option given = {rows[id].name, addresses[id], text};
    if (id == OPTION_SET) {
        char *equals = strchr(text, '=');
        if (!equals)
            return error_set(error, "\"%.80s\" has no =; write it as /terrain/speed=4", text);
        *equals = '\0';
        given.address = text_trim(text);
        given.text = text_trim(equals + 1);
    }
    options->given[options->config.option_count++] = given;
    return true;
}

/* Takes the options that add up or hold a number. The rest are only noted, in `texts`. */
static bool take(struct options *options, const struct option_given *given, struct error *error)
{
    const enum option_id id = given->id;
    if (id == OPTION_SET || id == OPTION_TARGET || addresses[id])
        return add_parameter(options, id, given->text, error);
    if (id == OPTION_FILTER)
        return filter_add(&options->log_filter, given->text, error);
    if (id == OPTION_CHUNKS)
        return read_chunks(given->text, &options->chunks, error);
    if (rows[id].argument && !*given->text)
        return error_set(error, "the %s is empty", rows[id].argument);
    if (id == OPTION_INPUT)
        options->input_texts[options->input_text_count++] = given->text;
    if (id == OPTION_DURATION)
        options->duration_s = given->number;
    if (id == OPTION_RATE)
        options->rate_hz = (int)given->number;
    if (id == OPTION_PERIOD)
        options->period_frames = (int)given->number;
    return true;
}

static bool take_all(struct options *options, int count, char **words,
                     const char *texts[OPTION_COUNT], struct error *error)
{
    struct option_scan scan = {.table = &daemon_options, .count = count - 1, .words = words + 1};
    struct option_given given;
    enum option_found found;
    while ((found = option_next(&scan, &given, error)) == FOUND_OPTION) {
        texts[given.id] = given.text;
        if (!take(options, &given, error))
            return error_locate(error, "%s", rows[given.id].name);
    }
    if (found == FOUND_WORD)
        return error_set(
            error,
            "\"%.80s\" is not an option; music goes after --input, and a config after --config",
            given.text);
    return found == FOUND_END;
}

static enum mode mode_of(const char *const texts[OPTION_COUNT])
{
    if (texts[OPTION_HELP])
        return MODE_HELP;
    if (texts[OPTION_VERSION])
        return MODE_VERSION;
    if (texts[OPTION_RENDER])
        return MODE_RENDER;
    if (texts[OPTION_CHECK])
        return MODE_CHECK;
    return texts[OPTION_EXPORT] ? MODE_EXPORT : MODE_LIVE;
}

static bool check_company(const char *const texts[OPTION_COUNT], struct error *error)
{
    static const enum option_id rivals[][2] = {{OPTION_RENDER, OPTION_CHECK},
                                               {OPTION_RENDER, OPTION_EXPORT},
                                               {OPTION_CHECK, OPTION_EXPORT},
                                               {OPTION_CONFIG, OPTION_NO_CONFIG}};
    static const enum option_id needs[][2] = {
        {OPTION_OUT, OPTION_RENDER},    {OPTION_DURATION, OPTION_RENDER},
        {OPTION_RATE, OPTION_RENDER},   {OPTION_PERIOD, OPTION_RENDER},
        {OPTION_CHUNKS, OPTION_EXPORT}, {OPTION_FILTER, OPTION_LOG},
        {OPTION_STEMS, OPTION_RENDER}};
    static const enum option_id written[] = {OPTION_OUT, OPTION_LOG, OPTION_EXPORT},
                                read[] = {OPTION_INPUT, OPTION_SCRIPT, OPTION_CONFIG};
    for (int i = 0; i < COUNT_OF(rivals); i++)
        if (texts[rivals[i][0]] && texts[rivals[i][1]])
            return error_set(error, "give %s or %s, not both", rows[rivals[i][0]].name,
                             rows[rivals[i][1]].name);
    for (int i = 0; i < COUNT_OF(needs) && !texts[OPTION_CHECK]; i++)
        if (texts[needs[i][0]] && !texts[needs[i][1]])
            return error_set(error, "%s works only with %s", rows[needs[i][0]].name,
                             rows[needs[i][1]].name);
    for (int i = 0; i < COUNT_OF(written); i++)
        for (int j = 0; j < COUNT_OF(read); j++)
            if (path_same_file(texts[written[i]], texts[read[j]]))
                return error_set(error, "%s would overwrite %s, the file of %s; give another name",
                                 rows[written[i]].name, texts[read[j]], rows[read[j]].name);
    if (texts[OPTION_OUT] && texts[OPTION_LOG] && strcmp(texts[OPTION_OUT], texts[OPTION_LOG]) == 0)
        return error_set(error, "--out and --log are both %s; give two names", texts[OPTION_OUT]);
    return !texts[OPTION_RENDER] || texts[OPTION_INPUT] || texts[OPTION_DURATION] ||
           error_set(error, "--render needs a length; give --input FILE or --duration SECONDS");
}

static void name_usual_configs(struct options *options)
{
    options->default_config_path =
        path_xdg("XDG_CONFIG_HOME", ".config", "terrasong/terrasong.conf");
    options->config.usual_paths[0] = options->default_config_path;
    options->config.usual_paths[1] = SYSCONFDIR "/terrasong/terrasong.conf";
}

bool options_parse(struct options *options, int count, char **words, struct error *error)
{
    const char *texts[OPTION_COUNT] = {0};
    *options = (struct options){.duration_s = -1,
                                .rate_hz = DEFAULT_RATE_HZ,
                                .period_frames = 1024,
                                .chunks = {-2, -2, 4, 4}};
    options->config.options = options->given = calloc((size_t)count, sizeof *options->given);
    options->input_texts = calloc((size_t)count, sizeof *options->input_texts);
    if (!options->given || !options->input_texts)
        return error_set(error, "out of memory");
    if (!take_all(options, count, words, texts, error))
        return false;
    options->mode = mode_of(texts);
    options->script = texts[OPTION_SCRIPT];
    options->log = texts[OPTION_LOG];
    options->out = texts[OPTION_OUT];
    options->stems = texts[OPTION_STEMS];
    options->export_path = texts[OPTION_EXPORT];
    options->config.path = texts[OPTION_CONFIG];
    if (!texts[OPTION_NO_CONFIG])
        name_usual_configs(options);
    options->state_folder = texts[OPTION_STATE_DIR]
                                ? path_absolute(texts[OPTION_STATE_DIR], NULL)
                                : path_xdg("XDG_STATE_HOME", ".local/state", "terrasong");
    options->config.state_folder = options->state_folder;
    if (!options->state_folder)
        return error_set(error, "out of memory");
    return options->mode == MODE_HELP || options->mode == MODE_VERSION ||
           check_company(texts, error);
}

void options_clear(struct options *options)
{
    free(options->given);
    free(options->input_texts);
    free(options->default_config_path);
    free(options->state_folder);
}
