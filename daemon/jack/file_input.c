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
static bool read_piece(struct file_input *loop, struct piece *piece, struct error *error)
{
    for (int filled = 0; filled < PIECE_FRAMES;) {
        if (!loop->reader && !(loop->reader = sound_reader_open(loop->path, loop->rate_hz, error)))
            return false;
        const int wanted = PIECE_FRAMES - filled;
        const int given = sound_reader_read(loop->reader, piece->samples[0] + filled,
                                            piece->samples[1] + filled, wanted, error);
        filled += MAX(given, 0);
        loop->round_has_sound |= given > 0;
        if (given == wanted)
            break;
        sound_reader_close(loop->reader);
        loop->reader = NULL;
        if (!loop->round_has_sound)
            return given < 0 ? false : error_set(error, "it holds no sound; give another file");
        if (given < 0 && !loop->complained)
            log_print(LOG_LEVEL_WARNING, "%s: %s; it loops up to there", loop->path, error->text);
        loop->complained |= given < 0;
        loop->round_has_sound = false;
    }
    return true;
}

static bool refill(struct file_input *loop, struct error *error)
{
    for (struct piece piece; ring_room(loop->pieces); ring_push(loop->pieces, &piece))
        if (!read_piece(loop, &piece, error))
            return error_locate(error, "%s", loop->path);
    return true;
}

static void *keep_filled(void *context)
{
    struct file_input *loop = context;
    struct error error;
    for (bool was_good = true; poll(&(struct pollfd){loop->stop, POLLIN}, 1, REFILL_MS) <= 0;) {
        const bool good = refill(loop, &error);
        if (was_good && !good)
            log_print(LOG_LEVEL_WARNING, "%s", error.text);
        was_good = good;
    }
    return NULL;
}

struct file_input *file_input_new(const char *path, int rate_hz, struct error *error)
{
    struct file_input *loop = malloc(sizeof *loop);
    error_set(error, "out of memory");
    if (!loop)
        return NULL;
    *loop = (struct file_input){path, rate_hz, .pieces = ring_new(sizeof(struct piece), PIECES),
                                .stop = eventfd(0, EFD_CLOEXEC)};
    loop->started = loop->pieces && loop->stop >= 0 && refill(loop, error) &&
                    pthread_create(&loop->thread, NULL, keep_filled, loop) == 0;
    if (loop->started)
        return loop;
    file_input_free(loop);
    return NULL;
}

void file_input_free(struct file_input *loop)
{
    if (!loop)
        return;
    if (loop->started) {
        eventfd_write(loop->stop, 1);
        pthread_join(loop->thread, NULL);
    }
    if (loop->stop >= 0)
        close(loop->stop);
    sound_reader_close(loop->reader);
    ring_free(loop->pieces);
    free(loop);
}

bool file_input_take(struct file_input *loop, float *left, float *right, int frames)
{
    int done = 0;
    for (const struct piece *piece; done < frames && (piece = ring_peek(loop->pieces));) {
        const int count = MIN(frames - done, PIECE_FRAMES - loop->taken_frames);
        memcpy(left + done, piece->samples[0] + loop->taken_frames, count * sizeof(float));
        memcpy(right + done, piece->samples[1] + loop->taken_frames, count * sizeof(float));
        done += count;
        loop->taken_frames = (loop->taken_frames + count) % PIECE_FRAMES;
        if (!loop->taken_frames)
            ring_skip(loop->pieces);
    }
    memset(left + done, 0, (frames - done) * sizeof(float));
    memset(right + done, 0, (frames - done) * sizeof(float));
    return done == frames;
}
