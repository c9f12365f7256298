#include "base/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { FIRST_READ_BYTES = 1 << 14 };

/* Reads until the end, or until it holds more than `bytes_max`. Returns an errno. */
static int read_all(struct text_file *file, FILE *stream, size_t bytes_max)
{
    for (size_t room = FIRST_READ_BYTES; !feof(stream) && file->size <= bytes_max; room *= 2) {
        room = MIN(room, bytes_max + 1);
        char *grown = realloc(file->bytes, room + 1);
        if (!grown)
            return ENOMEM;
        file->bytes = grown;
        file->size += fread(grown + file->size, 1, room - file->size, stream);
        grown[file->size] = '\0';
        if (ferror(stream))
            return errno;
    }
    return 0;
}

bool text_file_read(struct text_file *file, const char *path, size_t bytes_max, struct error *error)
{
    *file = (struct text_file){0};
    FILE *stream = fopen(path, "rbe");
    const int error_code = stream ? read_all(file, stream, bytes_max) : errno;
    if (stream)
        fclose(stream);
    if (stream && !error_code && file->size <= bytes_max)
        return true;
    free(file->bytes);
    file->bytes = NULL;
    if (error_code)
        return error_set(error, "%s: cannot be read: %s", path, strerror(error_code));
    return error_set(error, "%s: is larger than the limit of %zu MB", path, bytes_max >> 20);
}

/* ASCII letters in UTF-16 have a NUL beside each: after it, or before. */
static bool looks_like_utf16(const struct text_file *file)
{
    const char *bytes = file->bytes;
    if (file->size < 4)
        return false;
    return (bytes[0] && !bytes[1] && !bytes[3]) || (!bytes[0] && bytes[1] && !bytes[2]);
}

bool text_file_check(const struct text_file *file, struct error *error)
{
    const char *bytes = file->bytes;
    const bool marked = strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
    if (marked || looks_like_utf16(file))
        return error_set(error, "the file is saved as UTF-16; save it as UTF-8");
    if (strncmp(bytes, "{\\rtf", 5) == 0)
        return error_set(error, "the file is saved as rich text; save it as plain text");
    if (memchr(bytes, '\0', file->size))
        return error_set(error, "the file holds NUL bytes; give a plain text file");
    return true;
}

char *text_file_line(struct text_file *file)
{
    if (file->offset >= file->size)
        return NULL;
    char *line = file->bytes + file->offset;
    const size_t length = strcspn(line, "\r\n");
    const bool is_crlf = line[length] == '\r' && line[length + 1] == '\n';
    file->offset += length + (is_crlf ? 2 : 1);
    file->line_number++;
    line[length] = '\0';
    return text_trim(line);
}
