/* Every fixed limit that more than one folder relies on, and what happens at it. */
#pragma once

enum {
    /* The config is refused past these. */
    POOLS_MAX = 64,
    TARGETS_MAX = 64,
    BIOMES_MAX = 16,
    MODS_MAX = 64,
    CONTROLS_MAX = 64,
    SCENES_MAX = 64,
    BINDS_MAX = 64,
    BUSES_MAX = 8,
    INPUTS_MAX = 8,

    /* Sizes with the closing NUL. Longer text is refused. */
    NAME_SIZE = 33,
    ADDRESS_SIZE = 160,
    LIVE_TEXT_SIZE = 96,
    CONFIG_TEXT_SIZE = 4096,

    /* A message with more arguments is refused; none that we send has more. */
    ARGUMENTS_MAX = 256,
    DATAGRAM_BYTES_MAX = 1200,

    /* Counts and ids wrap here, so that a 32-bit float holds them exactly. */
    COUNTER_WRAP = 1 << 24,
    /* Columns and rows are clamped to this distance from the origin. */
    CHUNK_INDEX_MAX = 8000000,

    /* Clips that sound at once. One more takes over the oldest. */
    VOICES_MAX = 256,
    /* The mixer also has room for songs, and for voices that are fading out or not yet due. With
     * every slot taken, a sound is dropped and counted. */
    VOICE_SLOTS = 512,
    CHANNELS_MAX = 32,
    /* The main outputs and each bus have the layout's channels, one set after the other. */
    OUTPUTS_MAX = (1 + BUSES_MAX) * CHANNELS_MAX,
    FEEDS_MAX = 8, /* outputs that a microphone in the room tells apart */
    SPECIES_MAX = 64,
    /* A spawn past this is skipped and counted. */
    SPHERES_MAX = 4096,
    /* What a mod adds is clamped here. It spans the widest range of a pool's filter. */
    MOD_DEPTH_MAX = 20000,

    RATE_MIN_HZ = 8000,
    RATE_MAX_HZ = 192000,
    HOPS_PER_SECOND = 200,
    HOP_FRAMES_MAX = RATE_MAX_HZ / HOPS_PER_SECOND,
};

_Static_assert(VOICE_SLOTS > VOICES_MAX, "the mixer needs room beyond the clips that sound");
_Static_assert(ADDRESS_SIZE > 3 * NAME_SIZE, "an address holds a section's word, a name and a key");
_Static_assert(LIVE_TEXT_SIZE >= NAME_SIZE, "a name travels as live text");
_Static_assert(CHUNK_INDEX_MAX < COUNTER_WRAP, "a float holds a chunk's index exactly");
