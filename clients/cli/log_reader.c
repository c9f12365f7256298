#include "cli/log_reader.h"

#include <errno.h>
#include <string.h>

#include "base/text_file.h"
#include "base/typeset.h"

static bool refuse_file(const struct log_reader *reader, struct error *error)
{
    return error_set(error, "%s: cannot be read: %s", reader->path, strerror(errno));
}

bool log_reader_open(struct log_reader *reader, const char *path, struct error *error)
{
    if (strcmp(path, "-") == 0)
        *reader = (struct log_reader){.stream = stdin, .path = "standard input"};
    else
        *reader = (struct log_reader){.stream = fopen(path, "rbe"), .path = path};
    return reader->stream || refuse_file(reader, error);
}

void log_reader_close(struct log_reader *reader)
{
    fclose(reader->stream);
}

bool log_reader_rewind(struct log_reader *reader, struct error *error)
{
    reader->line_number = 0;
    return fseek(reader->stream, 0, SEEK_SET) == 0 ||
           error_set(error, "%s: a pipe cannot be looped; give a file", reader->path);
}

/* The line's whole length, though only so much is kept as fits; -1 at the end of the file. */
static long long read_line(struct log_reader *reader)
{
    long long length = 0;
    int letter = getc_unlocked(reader->stream);
    if (letter == '\n' && reader->after_return)
        letter = getc_unlocked(reader->stream);
    if (letter == EOF)
        return -1;
    for (; letter != EOF && letter != '\n' && letter != '\r'; length++) {
        if (length < LOG_LINE_SIZE - 1)
            reader->line[length] = (char)letter;
        else if (!letter) /* no text, and maybe no end to it either */
            break;
        letter = getc_unlocked(reader->stream);
    }
    reader->after_return = letter == '\r';
    reader->line_number++;
    return length;
}

static enum log_outcome parse_line(struct log_reader *reader, long long length, double *seconds,
                                   struct message *message, struct error *error)
{
    const bool fits = length < LOG_LINE_SIZE;
    const struct text_file kept = {reader->line, fits ? (size_t)length : LOG_LINE_SIZE - 1};
    reader->line[kept.size] = '\0';
    if (!text_file_check(&kept, error))
        return LOG_BAD_FILE;
    char *line = text_trim(reader->line);
    if (!fits && *line != '#') {
        error_set(error, "the line is longer than %d bytes; split it", LOG_LINE_SIZE - 1);
        return LOG_BAD_LINE;
    }
    return log_line_parse(line, seconds, message, error) ? LOG_MESSAGE : LOG_BAD_LINE;
}

enum log_outcome log_reader_next(struct log_reader *reader, double *seconds,
                                 struct message *message, struct error *error)
{
    for (long long length; (length = read_line(reader)) >= 0;) {
        const enum log_outcome outcome = parse_line(reader, length, seconds, message, error);
        if (outcome != LOG_MESSAGE)
            error_locate(error, "%s:%lld", reader->path, reader->line_number);
        if (outcome != LOG_MESSAGE || *message->address)
            return outcome;
    }
    if (!ferror(reader->stream))
        return LOG_END;
    refuse_file(reader, error);
    return LOG_BAD_FILE;
}
