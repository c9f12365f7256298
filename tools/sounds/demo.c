/* The demo music: 48 bars of house in A minor at 125 BPM, where a beat is a whole number of frames.
 * A pattern has a character for each sixteenth of a bar: a digit is a note's strength. */
#include "instruments.h"
#include "recipes.h"

enum {
    BPM = 125,
    STEPS = 16,
    STEP_FRAMES = TAPE_RATE_HZ * 60 / BPM / 4,
    BAR_FRAMES = STEPS * STEP_FRAMES,
    CHORD_NOTES = 4,
    KICK_KEY = 31,
    SNARE_KEY = 55,
};

// clang-format off
static const struct section {
    int bars, riser_bars;
    const char *kick, *snare, *hat, *open_hat, *bass, *arpeggio, *stabs;
    float gain;
    float brightness[2]; /* at its start and its end */
    float pad, tune;     /* gains */
    bool crash, roll;    /* it opens with a crash; it ends in a snare roll */
} sections[] = {
    /* Intro. */
    {8, .gain = 0.55f, .brightness = {0.15f, 0.3f}, .pad = 1,
     .kick     = "8...7...7...7...",
     .snare    = "....3.......3...",
     .hat      = "..5...5...5...5.",
     .stabs    = "6.....5........."},
    /* Build. */
    {8, .gain = 0.7f, .brightness = {0.3f, 0.45f}, .pad = 0.9f,
     .kick     = "9...8...8...8...",
     .snare    = "....7.......7...",
     .hat      = "2.7.2.7.2.7.2.73",
     .bass     = "..8...8...8...7.",
     .stabs    = "7.....6...5....."},
    {8, .gain = 0.8f, .brightness = {0.4f, 0.75f}, .pad = 0.9f, .crash = true, .roll = true,
     .riser_bars = 4,
     .kick     = "9...8...8...8...",
     .snare    = "....8.......8...",
     .hat      = "42.342.342.342.4",
     .open_hat = "..6...6...6...6.",
     .bass     = "..8...8...8..68.",
     .arpeggio = "7.46.47.46.47.54",
     .stabs    = "7.....6...5....."},
    /* Breakdown. */
    {8, .gain = 0.62f, .brightness = {0.25f, 0.6f}, .pad = 1.3f, .tune = 0.75f, .riser_bars = 3},
    /* Drop. */
    {8, .gain = 1, .brightness = {0.85f, 0.85f}, .pad = 1, .crash = true,
     .kick     = "9...9...9...9...",
     .snare    = "....9.......9...",
     .hat      = "53.453.453.453.5",
     .open_hat = "..8...8...8...8.",
     .bass     = "..97..97..97.797",
     .arpeggio = "8457548457548465",
     .stabs    = "8..7..7...7....."},
    {8, .gain = 1, .brightness = {0.9f, 0.6f}, .pad = 1, .tune = 1, .crash = true,
     .kick     = "9...9...9...9...",
     .snare    = "....9.......9..3",
     .hat      = "53.453.453.453.5",
     .open_hat = "..8...8...8...8.",
     .bass     = "..97..97..97.797",
     .arpeggio = "6.35.36.35.36.43",
     .stabs    = "8..7..7...7....."},
};
// clang-format on

/* One for each bar: Am9, Fmaj7, Cadd9, G6, Am7, Fmaj9, Dm9, Em7. */
static const struct chord {
    int root, keys[CHORD_NOTES];
} chords[] = {{33, {55, 60, 64, 71}}, {29, {57, 60, 64, 69}}, {36, {55, 62, 64, 67}},
              {31, {55, 59, 62, 64}}, {33, {57, 60, 64, 67}}, {29, {57, 60, 64, 67}},
              {38, {57, 60, 64, 65}}, {28, {55, 59, 62, 67}}};

/* Over those eight bars. */
static const struct {
    int step, steps, key;
} tune[] = {{0, 6, 76},  {6, 4, 79},   {10, 6, 81},  {16, 10, 84}, {26, 6, 81},  {32, 6, 79},
            {38, 4, 76}, {42, 6, 79},  {48, 14, 74}, {64, 6, 76},  {70, 4, 79},  {74, 6, 81},
            {80, 6, 84}, {86, 10, 88}, {96, 6, 86},  {102, 4, 84}, {106, 6, 81}, {112, 14, 83}};

struct studio {
    struct tape dry, wet; /* the second goes through the reverb, and gives way to the kick */
    struct random *random;
};

struct bar {
    const struct section *section;
    int index; /* in the section */
    int frame;
    float brightness;
};

static float seconds_of_steps(float steps)
{
    return steps * seconds_of(STEP_FRAMES);
}

/* The pattern's note at a step, with no gain if it rests. Every other sixteenth swings a little. */
static struct note note_at(const struct bar *bar, const char *pattern, int step, float gain)
{
    const int swing_frames = step % 2 * STEP_FRAMES / 12;
    const float strength = pattern && pattern[step] != '.' ? (float)(pattern[step] - '0') / 9 : 0;
    return (struct note){.frame = bar->frame + step * STEP_FRAMES + swing_frames,
                         .gain = gain * strength * bar->section->gain,
                         .brightness = bar->brightness};
}

static struct note voiced(struct note note, float key, float seconds, float balance)
{
    note.key = key;
    note.seconds = seconds;
    note.balance = balance;
    return note;
}

static void play_drums(struct studio *studio, const struct bar *bar, int step)
{
    const struct section *section = bar->section;
    const bool last = bar->index == section->bars - 1;
    const char *snares = last && section->roll ? "3.3.4.4455667789" : section->snare;
    const struct note kick = note_at(bar, section->kick, step, 0.85f);
    const struct note snare = note_at(bar, snares, step, 0.65f);
    const struct note hat = note_at(bar, section->hat, step, 0.45f);
    const struct note open_hat = note_at(bar, section->open_hat, step, 0.26f);
    if (kick.gain > 0)
        play_kick(&studio->dry, voiced(kick, KICK_KEY, 0.1f, 0), studio->random);
    if (snare.gain > 0)
        play_snare(&studio->dry, voiced(snare, SNARE_KEY, 0.055f, -0.05f), studio->random);
    if (hat.gain > 0)
        play_cymbal(&studio->dry, voiced(hat, 0, 0.018f, 0.35f), studio->random);
    if (open_hat.gain > 0)
        play_cymbal(&studio->dry, voiced(open_hat, 0, 0.06f, -0.3f), studio->random);
}

/* With echoes a dotted eighth apart, from side to side. */
static void play_echoing(struct studio *studio, struct note note)
{
    for (int echo = 0; echo < 3; echo++) {
        play_keys(&studio->wet, note);
        note.frame += 3 * STEP_FRAMES;
        note.gain *= 0.3f;
        note.brightness *= 0.5f;
        note.balance = echo % 2 ? 0.7f : -0.7f;
    }
}

static void play_notes(struct studio *studio, const struct bar *bar, const struct chord *chord,
                       int step)
{
    static const int arpeggio_order[] = {0, 2, 1, 3, 2, 0, 3, 1};
    const struct note bass = note_at(bar, bar->section->bass, step, 0.55f);
    const struct note arpeggio = note_at(bar, bar->section->arpeggio, step, 0.24f);
    const struct note stab = note_at(bar, bar->section->stabs, step, 0.18f);
    if (bass.gain > 0)
        play_bass(&studio->dry,
                  voiced(bass, chord->root + 12 * (step % 2), seconds_of_steps(0.9f), 0));
    if (arpeggio.gain > 0) {
        const int key = chord->keys[arpeggio_order[step % COUNT_OF(arpeggio_order)]] + 12;
        play_echoing(studio, voiced(arpeggio, key, seconds_of_steps(0.4f), 0.2f));
    }
    for (int i = 0; i < CHORD_NOTES && stab.gain > 0; i++)
        play_keys(&studio->wet, voiced(stab, chord->keys[i], seconds_of_steps(2), 0.2f * i - 0.3f));
}

static void play_bar(struct studio *studio, const struct bar *bar)
{
    const struct section *section = bar->section;
    const struct chord *chord = &chords[bar->index % COUNT_OF(chords)];
    const struct note pad = note_at(bar, "9", 0, 0.065f * section->pad);
    for (int i = 0; i <= CHORD_NOTES; i++) {
        const int key = i < CHORD_NOTES ? chord->keys[i] : chord->root + 12;
        play_pad(&studio->wet, voiced(pad, key, seconds_of_steps(STEPS - 1), 0), studio->random);
    }
    for (int step = 0; step < STEPS; step++) {
        play_drums(studio, bar, step);
        play_notes(studio, bar, chord, step);
    }
}

/* Where there are no drums, the tune is played softly on the pad, so that nothing marks a beat. */
static void play_tune(struct studio *studio, const struct section *section, int frame)
{
    for (int i = 0; i < COUNT_OF(tune); i++) {
        struct note note = {.frame = frame + tune[i].step * STEP_FRAMES,
                            .seconds = seconds_of_steps((float)tune[i].steps - 1),
                            .key = (float)tune[i].key,
                            .gain = (section->kick ? 0.3f : 0.08f) * section->tune,
                            .brightness = 0.5f};
        if (section->kick)
            play_echoing(studio, note);
        else
            play_pad(&studio->wet, note, studio->random);
    }
}

static void play_section(struct studio *studio, const struct section *section, int frame)
{
    for (int index = 0; index < section->bars; index++) {
        const float share = (float)index / (float)(section->bars - 1);
        play_bar(studio,
                 &(struct bar){section, index, frame + index * BAR_FRAMES,
                               lerp(section->brightness[0], section->brightness[1], share)});
    }
    if (section->tune > 0)
        play_tune(studio, section, frame);
    for (int side = -1; side <= 1; side += 2) {
        const int rise_frames = section->riser_bars * BAR_FRAMES;
        const struct note crash = {frame, 0.6f, .gain = 0.14f * section->gain,
                                   .balance = 0.7f * side};
        const struct note riser = {frame + section->bars * BAR_FRAMES - rise_frames,
                                   seconds_of(rise_frames), .gain = 0.25f, .balance = 0.9f * side};
        if (section->crash)
            play_cymbal(&studio->dry, crash, studio->random);
        play_riser(&studio->wet, riser, studio->random);
    }
}

/* Adds the wet tape to the dry one, ducking it after each beat that has a kick. */
static void mix_section(struct studio *studio, const struct section *section, int first)
{
    const float depth = section->kick ? 0.55f * section->gain : 0;
    for (int frame = first; frame < first + section->bars * BAR_FRAMES; frame++) {
        const float time = seconds_of(frame % (4 * STEP_FRAMES));
        const float gain = 1 - depth * smoothstep(time / 0.01f) * smoothstep(1 - time / 0.25f);
        for (int side = 0; side < 2; side++)
            studio->dry.samples[frame][side] += gain * studio->wet.samples[frame][side];
    }
}

struct tape make_demo(struct random *random)
{
    int starts[COUNT_OF(sections) + 1] = {0};
    for (int i = 0; i < COUNT_OF(sections); i++)
        starts[i + 1] = starts[i] + sections[i].bars * BAR_FRAMES;
    const double seconds = (double)starts[COUNT_OF(sections)] / TAPE_RATE_HZ;
    struct studio studio = {tape_new(seconds), tape_new(seconds), random};
    for (int i = 0; i < COUNT_OF(sections); i++)
        play_section(&studio, &sections[i], starts[i]);
    tape_reverberate(&studio.wet, 2.4f, 0.3f);
    for (int i = 0; i < COUNT_OF(sections); i++)
        mix_section(&studio, &sections[i], starts[i]);
    tape_clear(&studio.wet);
    tape_set_level(&studio.dry, -18);
    return studio.dry;
}
