/* The file in the state folder that keeps learned bindings. It holds them as text, so that one
 * whose pool or scene is missing from today's config is still there tomorrow. */
#pragma once

#include "base/text_file.h"
#include "config/bind_source.h"

/* One more is refused. */
enum { LEARNED_MAX = 256 };

struct learned_list {
    int count;
    struct learned {
        struct bind_source source;
        char action[LIVE_TEXT_SIZE];
        bool picks_up;
    } entries[LEARNED_MAX];
};

/* No file is an empty list, and so is a failure, whose error starts with the path. Both are slow.
 */
bool learned_file_load(const char *folder, struct learned_list *list, struct error *error);
bool learned_file_save(const char *folder, const struct learned_list *list, struct error *error);

/* Reads a file in memory, and cuts up its bytes. The place is left to the caller. */
bool learned_file_parse(struct text_file *file, struct learned_list *list, struct error *error);

/* Whether one of them listens to this OSC address. */
bool learned_list_takes(const struct learned_list *list, const char *address);
