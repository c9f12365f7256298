/* The daemon's command line. */
#pragma once

#include "base/option_table.h"
#include "config/config.h"
#include "config/named_files.h"
#include "schema/filter.h"

enum mode { MODE_LIVE, MODE_RENDER, MODE_CHECK, MODE_EXPORT, MODE_HELP, MODE_VERSION };

enum { PERIOD_FRAMES_MAX = 8192, DEFAULT_RATE_HZ = 48000 };

/* The chunks that --export writes. */
struct chunk_area {
    int column, row, columns, rows;
};

struct options {
    enum mode mode;
    struct config_source config;
    const char *input, *script, *log, *out, *stems, *export_path; /* NULL where not given */
    /* Each --input as it was given. `input_files_sort` makes `input` and `named_files` of them. */
    const char **input_texts;
    int input_text_count;
    struct named_files named_files;
    char *state_folder;
    struct filter log_filter;
    double duration_s; /* below 0 for the input's */
    int rate_hz, period_frames;
    struct chunk_area chunks;

    struct config_option *given;
    char *default_config_path;
};

extern const struct option_table daemon_options;

/* Cuts up the words of `--set`. `options_clear` follows, whether or not it succeeds. */
bool options_parse(struct options *options, int count, char **words, struct error *error);
void options_clear(struct options *options);
void options_print_help(FILE *out);
