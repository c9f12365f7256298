/* The settings and scenes that a config file and the options give. */
#pragma once

#include <stdio.h>

#include "config/includes.h"
#include "messages/engine_config.h"

/* A parameter given on the command line. */
struct config_option {
    const char *option;  /* as typed, for messages: "--set", "--port" */
    const char *address; /* NULL for a --target, whose text is HOST:PORT */
    const char *text;
};

struct config_source {
    const char *path; /* NULL for the first of `usual_paths` that exists, else the defaults */
    int option_count;
    const struct config_option *options;
    const char *usual_paths[2];
    const char *state_folder; /* of the saved scenes and mods; NULL for none */
};

struct config {
    struct settings settings;
    struct scene scenes[SCENES_MAX];
    struct scene covered_scenes[SCENES_MAX]; /* the config's own, where a saved one has the name */
    const char *path;
    char *file_paths[CONFIG_FILES_MAX]; /* the config's, and those that it includes */
    int files[SLOT_COUNT], section_files[SCOPE_COUNT][MEMBERS_MAX]; /* of the lines below */
    int lines[SLOT_COUNT]; /* where each was given: 0 nowhere, CONFIG_LINE_OPTION by an option */
    int section_lines[SCOPE_COUNT][MEMBERS_MAX];
};

enum { CONFIG_LINE_OPTION = -1 };

enum config_fault { CONFIG_FAULT_FILE, CONFIG_FAULT_OPTION };

/* NULL on failure, with an error that starts with FILE:LINE or the option. With a `former`, each
 * name keeps its member index. The source's paths must outlive the config. */
struct config *config_load(const struct config_source *source, const struct settings *former,
                           enum config_fault *fault, struct error *error);

/* The same for a file that is already in memory; its bytes are cut up. */
struct config *config_parse(struct text_file *file, const struct config_source *source,
                            const struct settings *former, enum config_fault *fault,
                            struct error *error);
void config_free(struct config *config);

/* A copy with the saved scenes and mods that the folder holds now. NULL on failure. */
struct config *config_with_saved(const struct config *former, const char *state_folder,
                                 struct error *error);

/* Gives one slot the value that it has in other settings. False when memory is short. */
bool config_keep(struct config *config, const struct settings *other, int slot);
