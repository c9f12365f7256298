#include "cli/dashboard.h"

#include <string.h>

#include "base/numbers.h"
#include "cli/landscape.h"

enum {
    MARGIN = 1,
    LABEL_COLUMNS = 10,
    PLACES_MAX = 12,
    /* Narrower than this, the meters and the sounds do without their extras. */
    WIDE_COLUMNS = 72,
    PANEL_ROWS_MIN = 3,
    PANEL_ROWS_MAX = 10,
    /* From this height on there are blank rows between the parts. */
    ROOMY_ROWS = 22,
};

/* The hues of the meters are fixed, and read on a dark theme and on a light one. */
enum { INK_LOW = 0x3f9fd8, INK_MIDDLE = 0x4fb477, INK_HIGH = 0xe0a030, INK_HOT = 0xe0605a };

#define BEAT_SHOWN_SECONDS 4

static float stream(const struct dashboard *dashboard, int id)
{
    return dashboard->mirror->streams[id][0];
}

static const char *name_of(enum sent_id id)
{
    return strrchr(sent_rows[id].address, '/') + 1;
}

static void put(const struct dashboard *dashboard, int column, int row, uint32_t code, ink fore)
{
    screen_put(dashboard->screen, column, row, (struct cell){code, fore, INK_PLAIN});
}

static void draw_bar(const struct dashboard *dashboard, int column, int row, int width, float share,
                     ink fore)
{
    const int filled = (int)lrintf(CLAMP(share, 0.0f, 1.0f) * (float)width);
    for (int i = 0; i < width; i++)
        put(dashboard, column + i, row, i < filled ? L'━' : L'─', i < filled ? fore : INK_FAINT);
}

static void draw_meter(const struct dashboard *dashboard, int column, int row, int end,
                       enum sent_id id, ink fore)
{
    enum { FIGURE_COLUMNS = 5 };
    struct screen *screen = dashboard->screen;
    const float value = stream(dashboard, id);
    const int bar_column = column + LABEL_COLUMNS,
              figure_column = MAX(end - FIGURE_COLUMNS, bar_column - 1);
    screen_print(screen, column, row, end, INK_PLAIN, "%s", name_of(id));
    draw_bar(dashboard, bar_column, row, figure_column - bar_column, value, fore);
    screen_print(screen, figure_column, row, end, INK_FAINT, " %.2f", value);
}

static void draw_title(const struct dashboard *dashboard, int row)
{
    static const char hint[] = "q quits";
    struct screen *screen = dashboard->screen;
    const struct mirror *mirror = dashboard->mirror;
    const bool wide = screen->columns >= WIDE_COLUMNS;
    const int end = screen->columns - MARGIN - (wide ? (int)sizeof hint : 0);
    const int minutes = (int)(CLAMP(stream(dashboard, SENT_DAY_PHASE), 0.0f, 1.0f) * 24 * 60);
    int column = screen_print(screen, MARGIN, row, end, INK_BOLD, "terrasong");
    if (wide) {
        column = screen_print(screen, column + 2, row, end, INK_FAINT, "%s", dashboard->place);
        screen_print(screen, end + 1, row, screen->columns, INK_FAINT, hint);
    }
    if (mirror->stream_seconds > 0)
        column =
            screen_print(screen, column + 3, row, end, INK_PLAIN, "%02d:%02d   layer %.0f",
                         minutes / 60 % 24, minutes % 60, stream(dashboard, SENT_LAYER_CURRENT));
    if (*mirror->scene)
        screen_print(screen, column + 3, row, end, INK_PLAIN, "scene %s", mirror->scene);
}

static int draw_places(const struct dashboard *dashboard, int column, int row, bool beating)
{
    const int places = (int)CLAMP(stream(dashboard, SENT_BAR_METER), 1.0f, (float)PLACES_MAX);
    const int width = dashboard->screen->columns >= WIDE_COLUMNS && places <= 4 ? 3 : 1;
    for (int place = 1; place <= places; place++, column++) {
        const bool lit = beating && place == dashboard->mirror->beat_place;
        for (int i = 0; i < width; i++)
            put(dashboard, column++, row, lit ? L'█' : L'▁',
                !lit         ? INK_FAINT
                : place == 1 ? INK_HOT
                             : INK_HIGH);
    }
    return column;
}

/* A lamp for each pulse, named by its last word, at the right end of a row if there is room. */
static void draw_lamps(const struct dashboard *dashboard, int free_column, int row,
                       const enum sent_id *pulses, int count)
{
    enum { LAMP_COLUMNS = 3 };
    struct screen *screen = dashboard->screen;
    const int end = screen->columns - MARGIN;
    int column = end;
    for (int i = 0; i < count; i++)
        column -= LAMP_COLUMNS + (int)strlen(name_of(pulses[i]));
    if (column <= free_column)
        return;
    for (int i = 0; i < count; i++) {
        const bool lit = stream(dashboard, pulses[i]) > 0.25f;
        put(dashboard, column + 1, row, lit ? L'●' : L'·', lit ? INK_HOT : INK_FAINT);
        column = screen_print(screen, column + LAMP_COLUMNS, row, end, INK_FAINT, "%s",
                              name_of(pulses[i]));
    }
}

static void draw_beat(const struct dashboard *dashboard, int row)
{
    static const enum sent_id drums[] = {SENT_AUDIO_PULSE_KICK, SENT_AUDIO_PULSE_SNARE,
                                         SENT_AUDIO_PULSE_HAT};
    struct screen *screen = dashboard->screen;
    const int end = screen->columns - MARGIN;
    const float bpm = stream(dashboard, SENT_BEAT_BPM);
    const bool beating = dashboard->mirror->beat_place &&
                         dashboard->seconds - dashboard->mirror->beat_seconds < BEAT_SHOWN_SECONDS;
    int column = bpm > 0 ? screen_print(screen, MARGIN, row, end, INK_BOLD, "%5.1f BPM", bpm)
                         : screen_print(screen, MARGIN, row, end, INK_FAINT, "  --- BPM");
    column = draw_places(dashboard, column + 2, row, beating) + 1;
    if (beating)
        column = screen_print(screen, column, row, end, INK_PLAIN, "bar %.0f.%d",
                              stream(dashboard, SENT_BAR_COUNT) + 1, dashboard->mirror->beat_place);
    else if (!dashboard->alert)
        column = screen_print(screen, column, row, end, INK_FAINT,
                              stream(dashboard, SENT_AUDIO_ACTIVE) > 0 ? "listening for a beat"
                                                                       : "the input is silent");
    if (beating && screen->columns >= WIDE_COLUMNS)
        column = screen_print(screen, column + 2, row, end, INK_FAINT, "%.0f%% sure",
                              100 * stream(dashboard, SENT_BEAT_CONFIDENCE));
    draw_lamps(dashboard, column, row, drums, COUNT_OF(drums));
}

/* The set's structure, in one row: intensity and build, and lamps for its events. */
static void draw_structure(const struct dashboard *dashboard, int row)
{
    static const enum sent_id events[] = {SENT_AUDIO_PULSE_DROP, SENT_AUDIO_PULSE_SECTION,
                                          SENT_AUDIO_PULSE_TRACK};
    enum { LAMPS_COLUMNS = 26, GAP_COLUMNS = 2 };
    const int columns = dashboard->screen->columns;
    const int end = columns - MARGIN - (columns >= WIDE_COLUMNS ? LAMPS_COLUMNS : 0);
    const int middle = end / 2 + GAP_COLUMNS;
    draw_meter(dashboard, MARGIN, row, middle, SENT_AUDIO_INTENSITY, INK_MIDDLE);
    draw_meter(dashboard, middle + GAP_COLUMNS, row, end, SENT_AUDIO_BUILD, INK_HOT);
    draw_lamps(dashboard, end, row, events, COUNT_OF(events));
}

static void draw_swatches(const struct dashboard *dashboard, int row)
{
    static const enum sent_id ids[] = {
        SENT_PALETTE_MAIN,    SENT_PALETTE_SECONDARY, SENT_PALETTE_ACCENT, SENT_PALETTE_SKY,
        SENT_PALETTE_HORIZON, SENT_PALETTE_FOG,       SENT_PALETTE_LIGHT};
    enum { COLUMNS_FOR_CODES = 130 };
    struct screen *screen = dashboard->screen;
    const bool coded = screen->colours == COLOURS_NONE || screen->columns >= COLUMNS_FOR_CODES;
    const int width = screen->columns >= WIDE_COLUMNS ? 3 : 2;
    int column = MARGIN;
    for (int i = 0; i < COUNT_OF(ids); i++) {
        const ink colour = ink_of_colour(dashboard->mirror->streams[ids[i]]);
        char label[LABEL_SIZE];
        const int length =
            snprintf(label, sizeof label, coded ? "%s #%06x" : "%s", name_of(ids[i]), colour);
        if (column + width + 1 + length > screen->columns)
            return;
        for (int k = 0; k < width; k++)
            screen_put(screen, column++, row, (struct cell){L'█', colour, colour});
        column = screen_print(screen, column + 1, row, screen->columns, INK_FAINT, "%s", label) + 1;
    }
}

/* Each band has its own meter where there is room. Else they share one row, as a spectrum. */
static void draw_meters(const struct dashboard *dashboard, int top, int rows, int end)
{
    static const enum sent_id mains[] = {SENT_TERRAIN_HEIGHT, SENT_AUDIO_LEVEL, SENT_AUDIO_ENERGY};
    enum { BANDS = SENT_AUDIO_BAND_AIR - SENT_AUDIO_BAND_SUB + 1 };
    const int bands_top = top + COUNT_OF(mains), band_rows = rows - COUNT_OF(mains);
    for (int i = 0; i < MIN(COUNT_OF(mains), rows); i++)
        draw_meter(dashboard, MARGIN, top + i, end, mains[i], i ? INK_MIDDLE : INK_HIGH);
    for (int band = 0; band_rows >= BANDS && band < BANDS; band++)
        draw_meter(dashboard, MARGIN, bands_top + band, end, SENT_AUDIO_BAND_SUB + band, INK_LOW);
    if (band_rows >= BANDS || band_rows < 1)
        return;
    const int width = MAX((end - MARGIN - LABEL_COLUMNS + 1) / BANDS, 1);
    screen_print(dashboard->screen, MARGIN, top + rows - 1, end, INK_PLAIN, "bands");
    for (int column = 0; column < BANDS * width; column++) {
        const float value = stream(dashboard, SENT_AUDIO_BAND_SUB + column / width);
        const int eighths = 1 + (int)(CLAMP(value, 0.0f, 1.0f) * (float)(8 * band_rows - 1));
        for (int level = 0; 8 * level < eighths && (width == 1 || (column + 1) % width); level++)
            put(dashboard, MARGIN + LABEL_COLUMNS + column, top + rows - 1 - level,
                L'▁' + (uint32_t)MIN(eighths - 8 * level, 8) - 1, INK_LOW);
    }
}

static void draw_sound(const struct dashboard *dashboard, const struct sound *sound, int column,
                       int row)
{
    enum { PROGRESS_COLUMNS = 8 };
    struct screen *screen = dashboard->screen;
    const bool is_song = sound->clip_id < 0, wide = screen->columns >= WIDE_COLUMNS;
    const int end = screen->columns - MARGIN - (wide ? PROGRESS_COLUMNS + 1 : 0);
    const char *name = is_song ? dashboard->mirror->species_names[sound->species] : sound->label;
    const ink fore = is_song ? INK_MIDDLE : INK_LOW;
    put(dashboard, column, row, is_song ? L'♪' : L'•', fore);
    if (*name)
        screen_print(screen, column + 2, row, end, INK_PLAIN, "%s", name);
    else
        screen_print(screen, column + 2, row, end, INK_PLAIN, "species %d", sound->species);
    if (wide)
        draw_bar(dashboard, end + 1, row, PROGRESS_COLUMNS,
                 (float)((dashboard->seconds - sound->start_seconds) /
                         (sound->end_seconds - sound->start_seconds)),
                 fore);
}

static void draw_sounds(const struct dashboard *dashboard, int column, int top, int rows)
{
    const struct mirror *mirror = dashboard->mirror;
    int songs = 0;
    for (int i = 0; i < mirror->sound_count; i++)
        songs += mirror->sounds[i].clip_id < 0;
    const int clips = mirror->sound_count - songs;
    if (rows > 0)
        screen_print(dashboard->screen, column, top, dashboard->screen->columns, INK_BOLD,
                     "spheres %d  clips %d  birds %d", mirror->spheres_alive, clips, songs);
    /* Clips come first. With too many sounds, each kind has half the rows for its newest. */
    const int room = MAX(rows - 1, 0), clip_rows = MIN(clips, MAX(room - songs, room / 2));
    int clip_row = clip_rows, song_row = MIN(clip_rows + songs, room);
    for (int i = mirror->sound_count - 1; i >= 0; i--) {
        const struct sound *sound = &mirror->sounds[i];
        if (sound->clip_id >= 0 && clip_row > 0)
            draw_sound(dashboard, sound, column, top + clip_row--);
        else if (sound->clip_id < 0 && song_row > clip_rows)
            draw_sound(dashboard, sound, column, top + song_row--);
    }
}

/* A line too long for the screen goes on in the next row. Returns the row after it. */
static int draw_wrapped(const struct dashboard *dashboard, int row, ink fore, const char *text)
{
    struct screen *screen = dashboard->screen;
    const int room = MAX(screen->columns - 2 * MARGIN, 1);
    while (text && *text && row < screen->rows) {
        int length = (int)strnlen(text, (size_t)room + 1);
        if (length > room) {
            const char *space = memrchr(text, ' ', (size_t)length);
            length = space && space > text ? (int)(space - text) : room;
            while (length > 1 && (text[length] & 0xc0) == 0x80) /* inside a character */
                length--;
        }
        screen_print(screen, MARGIN, row++, screen->columns, fore, "%.*s", length, text);
        text += length + (text[length] == ' ');
    }
    return row;
}

void dashboard_draw(const struct dashboard *dashboard)
{
    const struct screen *screen = dashboard->screen;
    const int gap = screen->rows >= ROOMY_ROWS;
    draw_title(dashboard, 0);
    int row = draw_wrapped(dashboard, 1, INK_BOLD, dashboard->note);
    row = draw_wrapped(dashboard, row, INK_ALERT, dashboard->alert) + gap;
    draw_beat(dashboard, row++);
    draw_structure(dashboard, row);
    row += 1 + gap;

    /* The landscape and the panel below it share what is left, about equally. */
    const int left = MAX(screen->rows - row - 1 - gap, 0);
    const int panel_rows = MIN(CLAMP(left * 2 / 5, PANEL_ROWS_MIN, PANEL_ROWS_MAX), left);
    landscape_draw(dashboard, row, left - panel_rows);
    row += left - panel_rows;
    draw_swatches(dashboard, row);
    row += 1 + gap;
    const int middle = screen->columns / 2 - 2;
    draw_meters(dashboard, row, panel_rows, middle);
    draw_sounds(dashboard, middle + 3, row, panel_rows);
}
