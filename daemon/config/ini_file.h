/* The syntax of a config: sections, keys and values, with no regard to what they mean. */
#pragma once

#include "base/text_file.h"

enum { INI_WORD_SIZE = 160 };

struct ini_entry {
    int file, line; /* the file's index among a config's includes */
    char section[INI_WORD_SIZE];
    char key[INI_WORD_SIZE]; /* "" for the section's own line */
    char *value;             /* within the file's bytes, still with its quotes and comment */
};

struct ini_entries {
    int count, room;
    struct ini_entry *list; /* the caller's to free, also after a failure */
};

bool ini_entries_append(struct ini_entries *entries, const struct ini_entry *entry,
                        struct error *error);

/* On failure the file's line number is that of the mistake. */
bool ini_file_parse(struct text_file *file, struct ini_entries *entries, struct error *error);

/* Where a # or ; starts a comment in a value that has no quotes. */
enum ini_comments {
    COMMENT_ANYWHERE,    /* numbers and choices */
    COMMENT_AFTER_BLANK, /* text and paths, such as sounds/C#minor */
    COMMENT_UNLESS_COLOUR,
};

/* Cuts the quotes and the comment off an entry's value. NULL if a quote is not closed. */
const char *ini_file_value(char *value, enum ini_comments comments, struct error *error);
