/* Opens a sound file with the library that reads it rightly: libsndfile for uncompressed sound,
 * FLAC and Ogg, and FFmpeg for the other compressed formats and for what libsndfile refuses. */
#pragma once

#include "files/ffmpeg_decoder.h"
#include "files/ffmpeg_input.h"
#include "files/sndfile_decoder.h"

enum { FILE_CHANNELS_MAX = 1024 };

/* It must not move while it is open. */
struct sound_file {
    struct sound_format format; /* of the frames last read; at first, of those to come */
    bool mono;                  /* in every link of a chain */
    double claimed_s;           /* by the header, which may be wrong */
    double read_s;

    enum container container;
    struct file_range range; /* the file, or the link of an Ogg chain that is being read */
    SNDFILE *sndfile;        /* at most one of the two is open */
    struct ffmpeg_decoder *ffmpeg;
};

/* The error gives the cause and a remedy, but not the path. Close the file even after that. */
bool sound_file_open(struct sound_file *file, const char *path, struct error *error);
void sound_file_close(struct sound_file *file);

/* Returns how many interleaved frames it gave, all of one format: 0 at the end, and -1 on failure.
 * There must be room for at least FILE_CHANNELS_MAX samples. */
int sound_file_read(struct sound_file *file, float *samples, int room_samples, struct error *error);
