/* /bind/learn, /bind/forget and /bind/list, and the worker that keeps their file. Main thread. */
#pragma once

#include "base/worker.h"
#include "config/learned_file.h"
#include "control/gesture.h"
#include "control/server_links.h"

struct learner {
    struct job job;
    struct server_links links;
    struct worker *worker;
    struct learned_list learned;
    bool changed;            /* since the bindings last took the list */
    struct error file_fault; /* why the file cannot be read, and must not be written; or "" */

    struct learned awaited; /* its action is "" unless it waits for a control */
    bool awaits_value;
    double awaits_until_s;

    struct peer teacher; /* who asked last, and is told if the file cannot be written */
    bool unsaved, saving, saved;
    struct learned_list being_saved;
    struct error save_error;
};

/* On zeroed storage. Reads the file, which is slow. False when memory is short. */
bool learner_init(struct learner *learner, struct server_links links, int wake);

/* Waits until all is saved. */
void learner_clear(struct learner *learner);

/* One of the three commands. */
void learner_request(struct learner *learner, const struct command *command);

/* Learns a controller's gesture if one is awaited, and says whether it did. */
bool learner_offer(struct learner *learner, const struct gesture *gesture);
