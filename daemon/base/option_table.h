/* Reads a command line by a table of options, and prints that table as help. Main thread only,
 * as getopt_long keeps its state in globals. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

enum { OPTION_ROWS_MAX = 64 };

enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_USAGE = 2 };

enum option_value { OPTION_VALUE_TEXT, OPTION_VALUE_NUMBER, OPTION_VALUE_INTEGER };

struct option_row {
    const char *name;     /* with its two dashes */
    const char *argument; /* as help shows it; NULL for a flag */
    const char *help;
    char letter; /* of the short form, if it has one */
    enum option_value value;
    double min, max, initial; /* of a number or an integer */
    unsigned verbs;           /* where there are verbs, a bit for each that takes it; 0 for all */
};

struct option_table {
    const struct option_row *rows; /* an option's id is its index here */
    int count;
    bool abbreviates;  /* any start of a name that fits only one option will do */
    bool dashed_words; /* -3 and -x are plain words; only a whole short form, as -h, is an option */
};

/* Set the first three fields, and leave the rest zero. */
struct option_scan {
    const struct option_table *table;
    int count;
    char **words; /* those after the program's name; they are never reordered */

    bool options_ended; /* by --, or by the caller: all that follows is plain words */
    int next;           /* the index of the next word */
    bool in_cluster;    /* between the letters of a word such as -hc */
};

enum option_found { FOUND_END, FOUND_OPTION, FOUND_WORD, FOUND_ERROR };

struct option_given {
    int id;        /* of an option */
    char *text;    /* its argument, which is "" for a flag; or the plain word */
    double number; /* within the row's range, if it takes one */
};

/* Takes the next option or plain word. An error names the option, and suggests one if need be. */
enum option_found option_next(struct option_scan *scan, struct option_given *given,
                              struct error *error);

/* The id of a word such as --port, --port=80 or -h, spelt in full; else -1. */
int option_find(const struct option_table *table, const char *word);

/* Reads a number by a row's kind and range. The error does not name the option. */
bool option_read_number(const struct option_row *row, const char *text, double *number,
                        struct error *error);

/* A line of help for each option. */
void option_print_help(const struct option_table *table, FILE *out);

/* One line in the same columns, as for a verb. `argument` may be NULL. */
void option_print_line(const char *name, const char *argument, const char *help, FILE *out);
