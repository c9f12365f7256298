/* A [bind] section, or a learned binding, as it is read and checked. */
#pragma once

#include "config/bind_source.h"
#include "schema/message.h"
#include "schema/settings.h"

/* More addresses in a `to`, or a longer `do`, are refused. */
enum { BIND_TARGETS_MAX = 8, BIND_COMMAND_SIZE = 256, BIND_LEARNED = -1 };

/* A value at each end of a control. The first may be the higher. */
struct ends {
    double start, end;
};

struct binding {
    int member; /* or BIND_LEARNED */
    struct bind_source source;
    struct ends source_ends;
    bool picks_up;
    int target_count;
    struct bind_target {
        int slot;
        struct ends ends;
    } targets[BIND_TARGETS_MAX];
    char command[BIND_COMMAND_SIZE]; /* "" for none */
    bool command_is_typed;           /* its second word is a list of types */
};

/* On failure `*slot` is the key at fault. */
bool binding_of_section(struct binding *binding, const struct settings *settings, int member,
                        int *slot, struct error *error);

/* Checks every [bind] section, in the same way. */
bool binding_check_sections(const struct settings *settings, int *slot, struct error *error);

/* A learned binding with no source yet. An action of nothing but parameters is read as a `to`, and
 * any other as a `do`. */
bool binding_of_action(struct binding *binding, const struct settings *settings, const char *action,
                       struct error *error);

/* The message of its `do`, whose texts lie in `words`. */
bool binding_command(const struct binding *binding, char words[BIND_COMMAND_SIZE],
                     struct message *message, struct error *error);

/* Whether a [bind] section listens to this OSC address. */
bool binding_sections_take(const struct settings *settings, const char *address);
