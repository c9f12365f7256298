/* The daemon's answer to /status. */
#pragma once

#include "schema/message.h"
#include "schema/sent.h"

enum {
    REPORT_ENTRIES_MAX = 512,
    REPORT_VALUES_MAX = 6,
    REPORT_TEXT_SIZE = 400,
};

struct report_entry {
    enum sent_id id;
    double numbers[REPORT_VALUES_MAX];
    char texts[REPORT_VALUES_MAX][REPORT_TEXT_SIZE];
};

struct report {
    int count;
    struct report_entry entries[REPORT_ENTRIES_MAX];
};

/* Keeps the message if it is a /report. */
void report_add(struct report *report, const struct message *message);

/* The first entry of a kind; an empty one if there is none. */
const struct report_entry *report_find(const struct report *report, enum sent_id id);

/* What a state of JACK means and what to do about it; NULL while all is well. */
const char *report_explain_jack(const char *state);
