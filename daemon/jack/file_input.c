#include "jack/file_input.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/ring.h"
#include "files/sound_reader.h"

enum { PIECE_FRAMES = 1024, PIECES = 256, REFILL_MS = 250 };

struct piece {
    float samples[2][PIECE_FRAMES];
};

struct file_input {
    const char *path;
    int rate_hz;
    struct sound_reader *reader; /* NULL between one round and the next */
    bool round_has_sound, complained;
    struct ring *pieces; /* the reading thread waits while it is full */
    int taken_frames;    /* of the oldest piece; the JACK thread's */
    int stop;            /* an eventfd */
    bool started;
    pthread_t thread;
};

/* A file that is damaged part of the way through loops as far as it is whole. */
static bool read_piece(struct file_input *input, struct piece *piece, struct error *error)
{
    for (int filled = 0; filled < PIECE_FRAMES;) {
        if (!input->reader &&
            !(input->reader = sound_reader_open(input->path, input->rate_hz, error)))
            return false;
        const int wanted = PIECE_FRAMES - filled;
        const int given = sound_reader_read(input->reader, piece->samples[0] + filled,
                                            piece->samples[1] + filled, wanted, error);
        filled += MAX(given, 0);
        input->round_has_sound |= given > 0;
        if (given == wanted)
            break;
        sound_reader_close(input->reader);
        input->reader = NULL;
        if (!input->round_has_sound && given < 0)
            return false;
        if (!input->round_has_sound)
            return error_set(error, "it holds no sound; give another file");
        if (given < 0 && !input->complained)
            log_print(LOG_LEVEL_WARNING, "%s: %s; it loops up to there", input->path, error->text);
        input->complained |= given < 0;
        input->round_has_sound = false;
    }
    return true;
}

static bool refill(struct file_input *input, struct error *error)
{
    while (ring_room(input->pieces)) {
        struct piece piece;
        if (!read_piece(input, &piece, error))
            return error_locate(error, "%s", input->path);
        ring_push(input->pieces, &piece);
    }
    return true;
}

static void *keep_filled(void *context)
{
    struct file_input *input = context;
    struct error error;
    for (bool was_good = true; poll(&(struct pollfd){input->stop, POLLIN}, 1, REFILL_MS) <= 0;) {
        const bool good = refill(input, &error);
        if (was_good && !good)
            log_print(LOG_LEVEL_WARNING, "%s", error.text);
        was_good = good;
    }
    return NULL;
}

static bool start(struct file_input *input, struct error *error)
{
    if (!input->pieces || input->stop < 0)
        return error_set(error, "out of memory");
    return refill(input, error) &&
           (pthread_create(&input->thread, NULL, keep_filled, input) == 0 ||
            error_set(error, "cannot start a thread to read %s", input->path));
}

struct file_input *file_input_new(const char *path, int rate_hz, struct error *error)
{
    struct file_input *input = malloc(sizeof *input);
    if (!input) {
        error_set(error, "out of memory");
        return NULL;
    }
    *input = (struct file_input){.path = path,
                                 .rate_hz = rate_hz,
                                 .pieces = ring_new(sizeof(struct piece), PIECES),
                                 .stop = eventfd(0, EFD_CLOEXEC)};
    input->started = start(input, error);
    if (input->started)
        return input;
    file_input_free(input);
    return NULL;
}

void file_input_free(struct file_input *input)
{
    if (!input)
        return;
    if (input->started) {
        eventfd_write(input->stop, 1);
        pthread_join(input->thread, NULL);
    }
    if (input->stop >= 0)
        close(input->stop);
    sound_reader_close(input->reader);
    ring_free(input->pieces);
    free(input);
}

bool file_input_take(struct file_input *input, float *left, float *right, int frames)
{
    int done = 0;
    for (const struct piece *piece; done < frames && (piece = ring_peek(input->pieces));) {
        const int count = MIN(frames - done, PIECE_FRAMES - input->taken_frames);
        memcpy(left + done, piece->samples[0] + input->taken_frames, count * sizeof(float));
        memcpy(right + done, piece->samples[1] + input->taken_frames, count * sizeof(float));
        done += count;
        input->taken_frames = (input->taken_frames + count) % PIECE_FRAMES;
        if (!input->taken_frames)
            ring_skip(input->pieces);
    }
    memset(left + done, 0, (frames - done) * sizeof(float));
    memset(right + done, 0, (frames - done) * sizeof(float));
    return done == frames;
}
