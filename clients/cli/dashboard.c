#include "cli/dashboard.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "cli/landscape.h"

enum {
    MARGIN = 1,
    LABEL_COLUMNS = 10,
    BAR_BEATS_MAX = 12,
    /* Narrower than this, the meters and the sounds do without their extras. */
    WIDE_COLUMNS = 72,
    PANEL_ROWS_MIN = 3,
    PANEL_ROWS_MAX = 10,
    /* From this height on there are blank rows between the parts. */
    ROOMY_ROWS = 22,
};

/* The hues of the meters are fixed, and read on a dark theme and on a light one. */
enum { STYLE_LOW = 0x3f9fd8, STYLE_MIDDLE = 0x4fb477, STYLE_HIGH = 0xe0a030, STYLE_HOT = 0xe0605a };

#define BEAT_SHOWN_S 4

static float stream(const struct dashboard *dashboard, int id)
{
    return dashboard->world->streams[id][0];
}

static const char *name_of(enum sent_id id)
{
    return strrchr(sent_rows[id].address, '/') + 1;
}

static void put(const struct dashboard *dashboard, int column, int row, uint32_t code,
                style foreground)
{
    screen_put(dashboard->screen, column, row, (struct cell){code, foreground, STYLE_PLAIN});
}

static void draw_gauge(const struct dashboard *dashboard, int column, int row, int width,
                       float share, style foreground)
{
    const int filled = (int)lrintf(CLAMP(share, 0.0f, 1.0f) * (float)width);
    for (int i = 0; i < width; i++)
        put(dashboard, column + i, row, i < filled ? L'━' : L'─',
            i < filled ? foreground : STYLE_FAINT);
}

static void draw_meter(const struct dashboard *dashboard, int column, int row, int end,
                       enum sent_id id, style foreground)
{
    enum { FIGURE_COLUMNS = 5 };
    struct screen *screen = dashboard->screen;
    const float value = stream(dashboard, id);
    const int bar_column = column + LABEL_COLUMNS,
              figure_column = MAX(end - FIGURE_COLUMNS, bar_column - 1);
    screen_print(screen, column, row, end, STYLE_PLAIN, "%s", name_of(id));
    draw_gauge(dashboard, bar_column, row, figure_column - bar_column, value, foreground);
    screen_print(screen, figure_column, row, end, STYLE_FAINT, " %.2f", value);
}

static void draw_title(const struct dashboard *dashboard, int row)
{
    static const char hint[] = "q quits";
    struct screen *screen = dashboard->screen;
    const struct world_state *world = dashboard->world;
    const bool wide = screen->columns >= WIDE_COLUMNS;
    const int end = screen->columns - MARGIN - (wide ? (int)sizeof hint : 0);
    const int minutes = (int)(CLAMP(stream(dashboard, SENT_DAY_PHASE), 0.0f, 1.0f) * 24 * 60);
    int column = screen_print(screen, MARGIN, row, end, STYLE_BOLD, "terrasong");
    if (wide) {
        column =
            screen_print(screen, column + 2, row, end, STYLE_FAINT, "%s", dashboard->daemon_name);
        screen_print(screen, end + 1, row, screen->columns, STYLE_FAINT, hint);
    }
    if (world->stream_s > 0)
        column =
            screen_print(screen, column + 3, row, end, STYLE_PLAIN, "%02d:%02d   layer %.0f",
                         minutes / 60 % 24, minutes % 60, stream(dashboard, SENT_LAYER_CURRENT));
    if (*world->scene)
        screen_print(screen, column + 3, row, end, STYLE_PLAIN, "scene %s", world->scene);
}

static int draw_bar_beats(const struct dashboard *dashboard, int column, int row, bool beating)
{
    const int beats = (int)CLAMP(stream(dashboard, SENT_BAR_METER), 1.0f, (float)BAR_BEATS_MAX);
    const int width = dashboard->screen->columns >= WIDE_COLUMNS && beats <= 4 ? 3 : 1;
    for (int beat = 1; beat <= beats; beat++, column++) {
        const style lit_style = beat == 1 ? STYLE_HOT : STYLE_HIGH;
        const bool lit = beating && beat == dashboard->world->beat_in_bar;
        for (int i = 0; i < width; i++)
            put(dashboard, column++, row, lit ? L'█' : L'▁', lit ? lit_style : STYLE_FAINT);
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
        put(dashboard, column + 1, row, lit ? L'●' : L'·', lit ? STYLE_HOT : STYLE_FAINT);
        column = screen_print(screen, column + LAMP_COLUMNS, row, end, STYLE_FAINT, "%s",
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
    const bool beating =
        dashboard->world->beat_in_bar && dashboard->now_s - dashboard->world->beat_s < BEAT_SHOWN_S;
    int column = bpm > 0 ? screen_print(screen, MARGIN, row, end, STYLE_BOLD, "%5.1f BPM", bpm)
                         : screen_print(screen, MARGIN, row, end, STYLE_FAINT, "  --- BPM");
    column = draw_bar_beats(dashboard, column + 2, row, beating) + 1;
    if (beating)
        column = screen_print(screen, column, row, end, STYLE_PLAIN, "bar %.0f.%d",
                              stream(dashboard, SENT_BAR_COUNT) + 1, dashboard->world->beat_in_bar);
    else if (!dashboard->alert)
        column = screen_print(screen, column, row, end, STYLE_FAINT,
                              stream(dashboard, SENT_AUDIO_ACTIVE) > 0 ? "listening for a beat"
                                                                       : "the input is silent");
    if (beating && screen->columns >= WIDE_COLUMNS)
        column = screen_print(screen, column + 2, row, end, STYLE_FAINT, "%.0f%% sure",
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
    draw_meter(dashboard, MARGIN, row, middle, SENT_AUDIO_INTENSITY, STYLE_MIDDLE);
    draw_meter(dashboard, middle + GAP_COLUMNS, row, end, SENT_AUDIO_BUILD, STYLE_HOT);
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
        const style colour = style_of_colour(dashboard->world->streams[ids[i]]);
        char label[LABEL_SIZE];
        const int length =
            snprintf(label, sizeof label, coded ? "%s #%06x" : "%s", name_of(ids[i]), colour);
        if (column + width + 1 + length > screen->columns)
            return;
        for (int k = 0; k < width; k++)
            screen_put(screen, column++, row, (struct cell){L'█', colour, colour});
        column =
            screen_print(screen, column + 1, row, screen->columns, STYLE_FAINT, "%s", label) + 1;
    }
}

/* Each band has its own meter where there is room. Else they share one row, as a spectrum. */
static void draw_meters(const struct dashboard *dashboard, int top, int rows, int end)
{
    static const enum sent_id mains[] = {SENT_TERRAIN_HEIGHT, SENT_AUDIO_LEVEL, SENT_AUDIO_ENERGY};
    enum { BANDS = SENT_AUDIO_BAND_AIR - SENT_AUDIO_BAND_SUB + 1 };
    const int bands_top = top + COUNT_OF(mains), band_rows = rows - COUNT_OF(mains);
    for (int i = 0; i < MIN(COUNT_OF(mains), rows); i++)
        draw_meter(dashboard, MARGIN, top + i, end, mains[i], i ? STYLE_MIDDLE : STYLE_HIGH);
    for (int band = 0; band_rows >= BANDS && band < BANDS; band++)
        draw_meter(dashboard, MARGIN, bands_top + band, end, SENT_AUDIO_BAND_SUB + band, STYLE_LOW);
    if (band_rows >= BANDS || band_rows < 1)
        return;
    const int width = MAX((end - MARGIN - LABEL_COLUMNS + 1) / BANDS, 1);
    screen_print(dashboard->screen, MARGIN, top + rows - 1, end, STYLE_PLAIN, "bands");
    for (int column = 0; column < BANDS * width; column++) {
        const float value = stream(dashboard, SENT_AUDIO_BAND_SUB + column / width);
        const int eighths = 1 + (int)(CLAMP(value, 0.0f, 1.0f) * (float)(8 * band_rows - 1));
        for (int level = 0; 8 * level < eighths && (width == 1 || (column + 1) % width); level++)
            put(dashboard, MARGIN + LABEL_COLUMNS + column, top + rows - 1 - level,
                L'▁' + (uint32_t)MIN(eighths - 8 * level, 8) - 1, STYLE_LOW);
    }
}

static void draw_sound(const struct dashboard *dashboard, const struct sound *sound, int column,
                       int row)
{
    enum { PROGRESS_COLUMNS = 8 };
    struct screen *screen = dashboard->screen;
    const bool is_song = sound->clip_id < 0, wide = screen->columns >= WIDE_COLUMNS;
    const int end = screen->columns - MARGIN - (wide ? PROGRESS_COLUMNS + 1 : 0);
    const char *name = is_song ? dashboard->world->species_names[sound->species] : sound->label;
    const style foreground = is_song ? STYLE_MIDDLE : STYLE_LOW;
    put(dashboard, column, row, is_song ? L'♪' : L'•', foreground);
    if (*name)
        screen_print(screen, column + 2, row, end, STYLE_PLAIN, "%s", name);
    else
        screen_print(screen, column + 2, row, end, STYLE_PLAIN, "species %d", sound->species);
    if (wide)
        draw_gauge(dashboard, end + 1, row, PROGRESS_COLUMNS,
                   (float)((dashboard->now_s - sound->start_s) / (sound->end_s - sound->start_s)),
                   foreground);
}

static void draw_sounds(const struct dashboard *dashboard, int column, int top, int rows)
{
    const struct world_state *world = dashboard->world;
    int songs = 0;
    for (int i = 0; i < world->sound_count; i++)
        if (world->sounds[i].clip_id < 0)
            songs++;
    const int clips = world->sound_count - songs;
    if (rows > 0)
        screen_print(dashboard->screen, column, top, dashboard->screen->columns, STYLE_BOLD,
                     "spheres %d  clips %d  birds %d", world->spheres_alive, clips, songs);
    /* Clips come first. With too many sounds, each kind has half the rows for its newest. */
    const int room = MAX(rows - 1, 0), clip_rows = MIN(clips, MAX(room - songs, room / 2));
    int clip_row = clip_rows, song_row = MIN(clip_rows + songs, room);
    for (int i = world->sound_count - 1; i >= 0; i--) {
        const struct sound *sound = &world->sounds[i];
        if (sound->clip_id >= 0 && clip_row > 0)
            draw_sound(dashboard, sound, column, top + clip_row--);
        else if (sound->clip_id < 0 && song_row > clip_rows)
            draw_sound(dashboard, sound, column, top + song_row--);
    }
}

/* A line too long for the screen goes on in the next row. Returns the row after it. */
static int draw_wrapped(const struct dashboard *dashboard, int row, style foreground,
                        const char *text)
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
        screen_print(screen, MARGIN, row++, screen->columns, foreground, "%.*s", length, text);
        text += length;
        if (*text == ' ')
            text++;
    }
    return row;
}

void dashboard_draw(const struct dashboard *dashboard)
{
    const struct screen *screen = dashboard->screen;
    const int gap = screen->rows >= ROOMY_ROWS ? 1 : 0;
    draw_title(dashboard, 0);
    int row = draw_wrapped(dashboard, 1, STYLE_BOLD, dashboard->note);
    row = draw_wrapped(dashboard, row, STYLE_ALERT, dashboard->alert) + gap;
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
