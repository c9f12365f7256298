/* What the samples that a decoder gives stand for. */
#pragma once

enum { NAMED_CHANNELS_MAX = 8 };

enum channel_order {
    ORDER_WAVE,      /* the usual speakers for that many channels */
    ORDER_VORBIS,    /* the same, in the order of an Ogg file */
    ORDER_NAMED,     /* those in `roles` */
    ORDER_AMBISONIC, /* B-format: W, X, Y, Z */
};

struct sound_format {
    int rate_hz, channels;
    enum channel_order order;
    /* A letter for each channel: Left, Right, Centre, left and right surround, and effects. */
    char roles[NAMED_CHANNELS_MAX];
};
