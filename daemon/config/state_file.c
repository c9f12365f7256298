#include "config/state_file.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/decimal.h"
#include "base/tokens.h"
#include "config/state_folder.h"
#include "messages/saved_parameters.h"

#define FIRST_WORD "terrasong-state"
#define LAST_WORD "end"
#define EDITED_WORD "edited"

/* FNV-1a over the lines without their ends, so that a change of line ends does no harm. */
#define CHECKSUM_START 0x811c9dc5U

static uint32_t checksum_add(uint32_t sum, const char *text)
{
    for (; *text; text++)
        sum = (sum ^ (unsigned char)*text) * 0x01000193U;
    return sum;
}

static void put(const char *text, uint32_t *sum, FILE *out)
{
    *sum = checksum_add(*sum, text);
    fputs(text, out);
}

static void put_field(struct record *record, uint32_t *sum, FILE *out)
{
    char text[PATH_MAX], word[QUOTED_SIZE(PATH_MAX)];
    if (record_at_text(record)) {
        snprintf(text, sizeof text, "%s", record_text(record));
        token_quote(word, text);
    } else if (strcmp(record->key, SAVED_PARAMETER_KEY) == 0) {
        decimal_of_float((float)record_number(record, -FLT_MAX, FLT_MAX, 0), word);
    } else {
        decimal_of_double(record_number(record, -DBL_MAX, DBL_MAX, 0), word);
    }
    put(" ", sum, out);
    put(word, sum, out);
}

static void print_state(const void *content, FILE *out)
{
    const struct archive *archive = content;
    uint32_t sum = CHECKSUM_START;
    fprintf(out, FIRST_WORD " %d\n", STATE_FORMAT_VERSION);
    for (struct record record = {archive}; record_next(&record, NULL); fputc('\n', out)) {
        put(record.key, &sum, out);
        while (record_has_more(&record))
            put_field(&record, &sum, out);
    }
    fprintf(out, LAST_WORD " %08x\n", sum);
}

static void path_of(const char *folder, const char *name, char path[PATH_MAX])
{
    state_folder_path(folder, name, STATE_KIND, path);
}

bool state_file_save(const char *folder, const char *name, const struct archive *archive,
                     struct error *error)
{
    if (archive_overflowed(archive))
        return error_set(error, "the state is too large to save; use fewer or smaller pools");
    return state_folder_save(folder, name, STATE_KIND, print_state, archive, error);
}

static bool parse_version(struct text_file *file, struct error *error)
{
    const char *line = text_file_line(file);
    double version;
    if (!line || strncmp(line, FIRST_WORD " ", sizeof FIRST_WORD) != 0 ||
        !number_parse(line + sizeof FIRST_WORD, &version) || version < 1)
        return error_set(error,
                         "this is not a saved state: it does not start with \"" FIRST_WORD " 1\"");
    return version <= STATE_FORMAT_VERSION ||
           error_set(
               error,
               "the state is of format %g, from a newer release; this one reads up to format %d",
               version, STATE_FORMAT_VERSION);
}

static bool parse_record(char *line, struct archive *archive, struct error *error)
{
    struct token word;
    for (bool first = true; token_next(&line, &word, error); first = false) {
        double number;
        if (!word.text)
            return true;
        if (first)
            archive_begin(archive, word.text);
        else if (word.quoted)
            archive_put_text(archive, word.text);
        else if (number_parse(word.text, &number))
            archive_put_number(archive, number);
        else
            return error_set(error, "\"%.80s\" is neither a number nor quoted text", word.text);
    }
    return false;
}

static bool check_end(struct text_file *file, const char *given, uint32_t sum, struct error *error)
{
    char wanted[DECIMAL_SIZE];
    snprintf(wanted, sizeof wanted, "%08x", sum);
    if (strcmp(given, wanted) != 0 && strcmp(given, EDITED_WORD) != 0)
        return error_set(error, "the state is damaged: its checksum is wrong. If you changed it on "
                                "purpose, make the last line \"" LAST_WORD " " EDITED_WORD "\"");
    for (const char *line; (line = text_file_line(file));)
        if (*line)
            return error_set(error, "the state is damaged: text follows its last line");
    return true;
}

static bool check_parameters(const struct archive *archive, struct error *error)
{
    for (struct record record = {archive}; record_next(&record, SAVED_PARAMETER_KEY);) {
        struct value value;
        const char *address;
        if (!saved_parameter_read(&record, &address, &value, error))
            return false;
    }
    return !archive_overflowed(archive) || error_set(error, "the state is too large");
}

bool state_file_parse(struct text_file *file, struct archive *archive, struct error *error)
{
    uint32_t sum = CHECKSUM_START;
    if (!text_file_check(file, error) || !parse_version(file, error))
        return false;
    for (char *line; (line = text_file_line(file));) {
        if (strncmp(line, LAST_WORD " ", sizeof LAST_WORD) == 0)
            return check_end(file, line + sizeof LAST_WORD, sum, error) &&
                   check_parameters(archive, error);
        sum = checksum_add(sum, line);
        if (!parse_record(line, archive, error))
            return error_locate(error, "the state is damaged");
    }
    return error_set(error, "the state is cut short: its last line is missing");
}

bool state_file_exists(const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    path_of(folder, name, path);
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool state_file_load(const char *folder, const char *name, struct archive *archive,
                     struct error *error)
{
    char path[PATH_MAX];
    struct text_file file;
    path_of(folder, name, path);
    if (!state_file_exists(folder, name))
        return error_set(error, "there is no saved state %s", path);
    if (!text_file_read(&file, path, STATE_BYTES_MAX, error))
        return false;
    const bool good = state_file_parse(&file, archive, error);
    free(file.bytes);
    return good || error_locate(error, "%s:%d", path, file.line_number ? file.line_number : 1);
}

void state_file_set_aside(const char *folder, const char *name, struct error *error)
{
    char path[PATH_MAX], aside[PATH_MAX];
    int number = 0;
    do {
        char other[2 * NAME_SIZE];
        snprintf(other, sizeof other, "%s-refused-%d", name, ++number);
        path_of(folder, other, aside);
    } while (access(aside, F_OK) == 0);
    path_of(folder, name, path);
    const struct error cause = *error;
    if (rename(path, aside) == 0)
        error_set(error, "%s. The file is kept as %s", cause.text, strrchr(aside, '/') + 1);
}
