/* The bindings in force: turns a gesture into the messages that it stands for. Main thread. */
#pragma once

#include "base/token_bucket.h"
#include "config/binding.h"
#include "config/learned_file.h"
#include "control/gesture.h"

/* Where a fader is, in its parameter's unit. */
struct pickup {
    bool has_position;
    double position, reach;
    double low, high; /* of what it has set that the settings may not show yet */
    double lags_until_s;
};

struct active_binding {
    struct binding binding;
    char name[NAME_SIZE]; /* "" for a learned one */
    struct pickup pickups[BIND_TARGETS_MAX];
    struct token_bucket firings;
    double rests_until_s;
    bool has_warned;
};

struct bindings {
    const struct settings *settings;
    int count;
    struct active_binding list[BINDS_MAX + LEARNED_MAX];
    struct demand demand; /* the events that they listen to */
};

/* Takes the sections in the order of their names, and then the learned bindings. The settings
 * outlive the call. A learned binding that does not fit them is left out, with a warning. */
void bindings_configure(struct bindings *bindings, const struct settings *settings,
                        const struct learned_list *learned);

bool bindings_listen_to(const struct bindings *bindings, const struct bind_source *source);

/* The settings show a new value in this slot. */
void bindings_note_value(struct bindings *bindings, int slot);

struct firing {
    double steady_s;
    bool is_from_network;
    message_sink *sink; /* it must not configure the bindings */
    void *context;
};

/* Hands on the messages of each binding that the gesture fires. False if one of them could not use
 * the gesture's values. */
bool bindings_fire(struct bindings *bindings, const struct gesture *gesture,
                   const struct firing *firing, struct error *error);
