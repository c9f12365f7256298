/* Writes settings in the form of a config, such that they read back the same. */
#pragma once

#include <stdio.h>

#include "config/config.h"

/* Every setting and scene, for --check. */
void config_print(const struct config *config, FILE *out);

/* The same with the values that are running, which must have the config's members. */
void config_print_running(const struct config *config, const struct settings *running, FILE *out);

/* One line of a scene: ADDRESS = VALUE. */
void config_print_scene_value(const struct settings *settings, int slot, const struct value *value,
                              FILE *out);

/* One line of a section: KEY = VALUE. */
void config_print_key(const char *key, const struct parameter *parameter, float number,
                      const char *text, FILE *out);

/* The value of a number, a switch or a choice. */
void config_print_number(const struct parameter *parameter, float number, char word[NAME_SIZE]);
