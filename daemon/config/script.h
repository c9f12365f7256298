/* Timed commands, in the log format. */
#pragma once

#include "base/text_file.h"
#include "config/learned_file.h"
#include "schema/message.h"
#include "schema/settings.h"

enum { SCRIPT_BYTES_MAX = 64 << 20, SCRIPT_LINE_BYTES_MAX = 8192 };

struct script {
    int count;
    struct script_line {
        double seconds;
        const char *text;
        bool uses_state; /* it saves or loads */
    } * lines;           /* in the order of time; equal times keep the file's order */
    char *bytes;
};

/* Reads the file and checks every line against the settings and the learned bindings. The error
 * starts with FILE:LINE. */
bool script_load(struct script *script, const char *path, const struct settings *settings,
                 const struct learned_list *learned, struct error *error);

/* The same for a file in memory, whose bytes the script takes over. The place is left to the
 * caller. */
bool script_parse(struct script *script, struct text_file *file, const struct settings *settings,
                  const struct learned_list *learned, struct error *error);
void script_clear(struct script *script);

void script_play_line(const struct script *script, int line, message_sink *sink, void *context);

/* Hands on each message from `*next` that is due by `seconds`, and moves `*next` past them. */
void script_play(const struct script *script, int *next, double seconds, message_sink *sink,
                 void *context);
