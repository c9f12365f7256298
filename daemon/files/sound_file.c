#include "files/sound_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "files/mpeg_frames.h"

enum { FILE_RATE_MIN_HZ = 1000, FILE_RATE_MAX_HZ = 768000, HEAD_BYTES = 64 };

/* A RIFF chunk begins with a mark and a size. */
enum { MARK_BYTES = 4, SIZE_BYTES = 4, CHUNK_HEAD_BYTES = 8, FIRST_CHUNK_AT = 12, CHUNKS_MAX = 64 };

#define CONVERT "convert it to WAV or FLAC, as with: ffmpeg -i FILE new.wav"

/* What people take for sound files, and libsndfile does not. */
static const struct {
    int offset;
    const char *mark, *cause;
} foreign_kinds[] = {
    {4, "ftyp", "MP4 (M4A, AAC, ALAC) cannot be read; " CONVERT},
    {0, "\xff\xf1", "AAC cannot be read; " CONVERT},
    {0, "\xff\xf9", "AAC cannot be read; " CONVERT},
    {0, "wvpk", "WavPack cannot be read; " CONVERT},
    {0, "MAC ", "Monkey's Audio cannot be read; " CONVERT},
    {0, "\x30\x26\xb2\x75", "Windows Media cannot be read; " CONVERT},
    {0, "\x1a\x45\xdf\xa3", "Matroska and WebM cannot be read; " CONVERT},
    {29, "FLAC", "FLAC inside Ogg cannot be read; " CONVERT},
    {0, "MThd", "it is MIDI, which holds notes and no sound; render it to WAV"},
    {0, "PK\x03\x04", "it is a zip archive; unpack it"},
    {0, "version https://git-lfs", "it is a Git LFS pointer; fetch the sound with: git lfs pull"},
};

static sf_count_t shown_bytes(void *context)
{
    const struct sound_file *file = context;
    return file->feigned_bytes ? file->feigned_bytes : file->bytes;
}

static sf_count_t shown_tell(void *context)
{
    return ((struct sound_file *)context)->position;
}

static sf_count_t shown_seek(sf_count_t offset, int whence, void *context)
{
    struct sound_file *file = context;
    const sf_count_t base = whence == SEEK_CUR   ? file->position
                            : whence == SEEK_END ? shown_bytes(file)
                                                 : 0;
    if (offset < -base || offset > SF_COUNT_MAX / 2 - base)
        return -1;
    return file->position = base + offset;
}

static sf_count_t shown_read(void *bytes, sf_count_t count, void *context)
{
    struct sound_file *file = context;
    const sf_count_t real = CLAMP(file->bytes - file->position, 0, count);
    const ssize_t got = pread(file->descriptor, bytes, real, file->start + file->position);
    sf_count_t given = MAX(got, 0);
    const sf_count_t padding = MIN(file->feigned_bytes - file->position, count) - given;
    if (padding > 0) {
        memset((char *)bytes + given, 0, padding);
        given += padding;
    }
    for (int i = 0; file->unset_size_at && i < SIZE_BYTES; i++) {
        const sf_count_t at = file->unset_size_at + i - file->position;
        if (at >= 0 && at < given)
            ((unsigned char *)bytes)[at] = 0xff;
    }
    file->position += given;
    return given;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

/* Formats with no header, which the library knows by their names. */
static bool is_headerless(const char *path)
{
    return has_extension(path, "vox") || has_extension(path, "gsm") || has_extension(path, "sd2");
}

static bool open_shown(struct sound_file *file)
{
    SF_VIRTUAL_IO io = {shown_bytes, shown_seek, shown_read, NULL, shown_tell};
    file->position = 0;
    file->info = (SF_INFO){0};
    file->handle = sf_open_virtual(&io, SFM_READ, &file->info, file);
    return file->handle != NULL;
}

static sf_count_t chunk_bytes(const unsigned char *chunk)
{
    const unsigned char *size = chunk + MARK_BYTES;
    return CHUNK_HEAD_BYTES + (size[0] | size[1] << 8 | size[2] << 16 | (sf_count_t)size[3] << 24);
}

/* A log writer that loses power leaves a WAV whose header says that it is empty. Returns where it
 * says so, or 0. */
static sf_count_t find_unset_size(const struct sound_file *file, const unsigned char *head)
{
    if (memcmp(head, "RIFF", MARK_BYTES) != 0 || chunk_bytes(head) >= file->bytes)
        return 0;
    unsigned char chunk[CHUNK_HEAD_BYTES];
    sf_count_t at = FIRST_CHUNK_AT;
    for (int i = 0; i < CHUNKS_MAX; i++, at += chunk_bytes(chunk) + chunk_bytes(chunk) % 2) {
        if (pread(file->descriptor, chunk, sizeof chunk, file->start + at) != sizeof chunk)
            break;
        if (memcmp(chunk, "data", MARK_BYTES) == 0)
            return chunk_bytes(chunk) == CHUNK_HEAD_BYTES ? at + MARK_BYTES : 0;
    }
    return 0;
}

/* With no Xing header, the library guesses the length from the size of the file and of its first
 * frame, and stops there, which can lose most of a song. With one that does not fit the size, it
 * prints a warning. So while it opens the file, it is told a size that avoids both. */
static bool open_mpeg(struct sound_file *file)
{
    struct mpeg_span span;
    if (!mpeg_find_frames(file->descriptor, file->start, &span))
        return false;
    file->start = span.start;
    file->bytes = span.end - span.start;
    file->feigned_bytes =
        span.claimed_bytes ? span.claimed_bytes : (span.frames + 1) * MPEG_FRAME_BYTES_MAX;
    const bool opened = open_shown(file);
    file->feigned_bytes = 0;
    file->info.frames = MIN(file->info.frames, span.samples);
    return opened;
}

static bool explain(const unsigned char *head, int library_error, struct error *error)
{
    for (int i = 0; i < COUNT_OF(foreign_kinds); i++) {
        const char *mark = foreign_kinds[i].mark;
        if (memcmp(head + foreign_kinds[i].offset, mark, strlen(mark)) == 0)
            return error_set(error, "%s", foreign_kinds[i].cause);
    }
    if (library_error == SF_ERR_UNRECOGNISED_FORMAT)
        return error_set(error, "it is not in a known sound format; if it is sound, " CONVERT);
    const char *words = sf_error_number(library_error);
    if (strstr(words, "unimplemented") || library_error == SF_ERR_UNSUPPORTED_ENCODING)
        return error_set(error, "its bit depth or encoding cannot be read; " CONVERT);
    return error_set(error, "it is damaged (%s); export it again", words);
}

static bool open_decoder(struct sound_file *file, const char *path, struct error *error)
{
    unsigned char head[HEAD_BYTES] = {0};
    file->start = mpeg_skip_tags(file->descriptor);
    file->bytes = MAX(file->bytes - file->start, 0);
    if (pread(file->descriptor, head, sizeof head, file->start) < 0)
        return error_set(error, "%s; check the disk", strerror(errno));
    file->unset_size_at = find_unset_size(file, head);

    int library_error = SF_ERR_UNRECOGNISED_FORMAT;
    if (is_headerless(path))
        file->handle = sf_open(path, SFM_READ, &file->info);
    else if (!mpeg_has_sync(head) && !open_shown(file))
        library_error = sf_error(NULL);
    const bool may_be_mpeg = mpeg_has_sync(head) || file->start > 0 || has_extension(path, "mp3");
    if (!file->handle && may_be_mpeg && library_error == SF_ERR_UNRECOGNISED_FORMAT)
        open_mpeg(file);
    return file->handle || explain(head, library_error, error);
}

bool sound_file_open(struct sound_file *file, const char *path, struct error *error)
{
    *file = (struct sound_file){.descriptor = -1};
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s; check the path", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "it is %s; give a sound file",
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0)
        return error_set(error, "the file is empty; copy or export it again");
    file->bytes = status.st_size;
    file->descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file->descriptor < 0)
        return error_set(error, "%s; check who may read it", strerror(errno));
    if (!open_decoder(file, path, error))
        return false;
    if (file->info.samplerate < FILE_RATE_MIN_HZ || file->info.samplerate > FILE_RATE_MAX_HZ)
        return error_set(error, "its sample rate is %d Hz; export it at %d to %d Hz",
                         file->info.samplerate, FILE_RATE_MIN_HZ, FILE_RATE_MAX_HZ);
    return true;
}

void sound_file_close(struct sound_file *file)
{
    if (file->handle)
        sf_close(file->handle);
    if (file->descriptor >= 0)
        close(file->descriptor);
}
