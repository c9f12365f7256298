/* The terminal as a grid of coloured cells. Only the rows that have changed are written. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SCREEN_COLUMNS_MAX = 400, SCREEN_ROWS_MAX = 120 };

/* 0xRRGGBB, or one of these, which follow the user's theme. */
typedef uint32_t style;
enum { STYLE_PLAIN = 1 << 24, STYLE_FAINT, STYLE_BOLD, STYLE_ALERT };

struct cell {
    uint32_t code; /* 0 in the second half of a wide character */
    style foreground, background;
};

struct screen {
    int columns, rows;
    bool unicode, stale;
    enum { COLOURS_NONE, COLOURS_256, COLOURS_TRUE } colours;
    struct cell cells[SCREEN_ROWS_MAX][SCREEN_COLUMNS_MAX];
    struct cell shown[SCREEN_ROWS_MAX][SCREEN_COLUMNS_MAX];
};

/* Whether standard output is a terminal that can show it. */
bool screen_is_possible(void);

/* Takes the terminal over. It is given back on closing, on a fatal signal, and while suspended. */
void screen_open(struct screen *screen);
void screen_close(void);

/* Starts a frame: blank, and of the terminal's present size. */
void screen_begin(struct screen *screen);
void screen_show(struct screen *screen);

/* Whether q has been pressed. */
bool screen_wants_quit(void);

/* What falls outside is left out. Without Unicode, a character becomes its nearest in ASCII. */
void screen_put(struct screen *screen, int column, int row, struct cell cell);

/* Writes any text as printable text, up to the column `end`, and returns the column after it. */
int screen_print(struct screen *screen, int column, int row, int end, style foreground,
                 const char *format, ...) __attribute__((format(printf, 6, 7)));

style style_of_colour(const float rgb[3]);
