#include "cli/screen.h"

#include <errno.h>
#include <langinfo.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "base/numbers.h"
#include "base/utf8.h"
#include "cli/printing.h"

/* The alternate screen, the cursor and line wrapping. */
static const char enter_codes[] = "\033[?1049h\033[?25l\033[?7l";
static const char leave_codes[] = "\033[0m\033[?7h\033[?25h\033[?1049l";

/* What the signal handlers need. */
static struct termios found_modes;
static volatile sig_atomic_t has_keyboard, was_resumed;

static void write_codes(const char *codes, size_t size)
{
    while (write(STDOUT_FILENO, codes, size) < 0 && errno == EINTR)
        ;
}

static void take_terminal(void)
{
    /* A job in the background would be stopped for touching the keyboard. */
    has_keyboard =
        tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &found_modes) == 0;
    if (has_keyboard) {
        struct termios modes = found_modes;
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    write_codes(enter_codes, sizeof enter_codes - 1);
}

static void give_terminal_back(void)
{
    write_codes(leave_codes, sizeof leave_codes - 1);
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &found_modes);
}

/* Lets the signal do what it would have done. Only a suspension comes back from that. */
static void yield_to_signal(int number)
{
    const int saved_errno = errno;
    struct sigaction ours;
    give_terminal_back();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(number);
    sigaction(number, &ours, NULL);
    take_terminal();
    was_resumed = 1;
    errno = saved_errno;
}

static void handle_signals(void (*handler)(int))
{
    static const int numbers[] = {SIGTSTP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE,
                                  SIGILL,  SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER | SA_RESTART};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

bool screen_is_possible(void)
{
    return isatty(STDOUT_FILENO) && strcmp(variable("TERM"), "dumb") != 0;
}

void screen_open(struct screen *screen)
{
    const char *depth = variable("COLORTERM");
    screen->unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (*variable("NO_COLOR"))
        screen->colours = COLOURS_NONE;
    else if (strstr(depth, "truecolor") || strstr(depth, "24bit"))
        screen->colours = COLOURS_TRUE;
    else
        screen->colours = COLOURS_256;
    setvbuf(stdout, NULL, _IOFBF, 0);
    take_terminal();
    handle_signals(yield_to_signal);
}

void screen_close(void)
{
    fflush(stdout);
    handle_signals(SIG_DFL);
    give_terminal_back();
}

void screen_begin(struct screen *screen)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    const int columns = size.ws_col ? MIN(size.ws_col, SCREEN_COLUMNS_MAX) : 80;
    const int rows = size.ws_row ? MIN(size.ws_row, SCREEN_ROWS_MAX) : 24;
    if (columns != screen->columns || rows != screen->rows || was_resumed)
        screen->stale = true;
    was_resumed = 0;
    screen->columns = columns;
    screen->rows = rows;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            screen->cells[row][column] = (struct cell){' ', STYLE_PLAIN, STYLE_PLAIN};
}

/* The nearest of xterm's 6 x 6 x 6 cube and its 24 greys. */
static int nearest_of_256(const int rgb[3])
{
    const int grey = CLAMP(((rgb[0] + rgb[1] + rgb[2]) / 3 - 3) / 10, 0, 23);
    int cube = 0, cube_error = 0, grey_error = 0;
    for (int i = 0; i < 3; i++) {
        const int step = rgb[i] < 48 ? 0 : MAX((rgb[i] - 35) / 40, 1);
        const int off_cube = rgb[i] - (step ? 55 + 40 * step : 0),
                  off_grey = rgb[i] - 8 - 10 * grey;
        cube = 6 * cube + step;
        cube_error += off_cube * off_cube;
        grey_error += off_grey * off_grey;
    }
    return grey_error < cube_error ? 232 + grey : 16 + cube;
}

static void write_style(const struct screen *screen, style colour, int layer)
{
    const int rgb[3] = {colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff};
    if (colour == STYLE_FAINT || colour == STYLE_BOLD)
        fputs(colour == STYLE_FAINT ? ";2" : ";1", stdout);
    else if (colour == STYLE_ALERT)
        fputs(screen->colours == COLOURS_NONE ? ";1;7" : ";1;7;33", stdout);
    else if (colour != STYLE_PLAIN && screen->colours == COLOURS_TRUE)
        printf(";%d;2;%d;%d;%d", layer, rgb[0], rgb[1], rgb[2]);
    else if (colour != STYLE_PLAIN && screen->colours == COLOURS_256)
        printf(";%d;5;%d", layer, nearest_of_256(rgb));
}

static void write_row(const struct screen *screen, int row)
{
    enum { FOREGROUND = 38, BACKGROUND = 48 };
    const struct cell *cells = screen->cells[row];
    printf("\033[%d;1H", row + 1);
    for (int i = 0; i < screen->columns; i++) {
        char bytes[4];
        if (!i || cells[i].foreground != cells[i - 1].foreground ||
            cells[i].background != cells[i - 1].background) {
            fputs("\033[0", stdout);
            write_style(screen, cells[i].foreground, FOREGROUND);
            write_style(screen, cells[i].background, BACKGROUND);
            putchar('m');
        }
        if (cells[i].code)
            fwrite(bytes, 1, (size_t)utf8_encode(cells[i].code, bytes), stdout);
    }
}

void screen_show(struct screen *screen)
{
    const size_t row_bytes = (size_t)screen->columns * sizeof(struct cell);
    if (screen->stale)
        fputs("\033[0m\033[2J", stdout);
    for (int row = 0; row < screen->rows; row++)
        if (screen->stale || memcmp(screen->cells[row], screen->shown[row], row_bytes) != 0) {
            write_row(screen, row);
            memcpy(screen->shown[row], screen->cells[row], row_bytes);
        }
    screen->stale = fflush(stdout) != 0;
}

bool screen_wants_quit(void)
{
    char keys[64];
    if (!has_keyboard || poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) <= 0)
        return false;
    const ssize_t count = read(STDIN_FILENO, keys, sizeof keys);
    if (count > 0)
        return memchr(keys, 'q', (size_t)count) != NULL;
    return count == 0 || errno == EIO; /* the terminal has gone */
}

static uint32_t nearest_in_ascii(uint32_t code)
{
    static const wchar_t drawn[] = L"▁▂▃▄▅▆▇█▏▎▍▌▋▊▉●•·♪━─…";
    static const char plain[] = "__..==##...####Oo.~=-~";
    _Static_assert(COUNT_OF(drawn) == COUNT_OF(plain), "one letter for each sign");
    if (code < 0x80)
        return code;
    const wchar_t *found = wcschr(drawn, (wchar_t)code);
    return found ? (uint32_t)plain[found - drawn] : '?';
}

void screen_put(struct screen *screen, int column, int row, struct cell cell)
{
    if (!screen->unicode)
        cell.code = nearest_in_ascii(cell.code);
    if (column >= 0 && column < screen->columns && row >= 0 && row < screen->rows)
        screen->cells[row][column] = cell;
}

int screen_print(struct screen *screen, int column, int row, int end, style foreground,
                 const char *format, ...)
{
    char text[4 * SCREEN_COLUMNS_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    end = MIN(end, screen->columns);
    for (const char *at = text; *at && column < end;) {
        uint32_t code = printable_next(&at);
        int width = screen->unicode ? wcwidth((wchar_t)code) : 1;
        const int room_for_ellipsis = *at ? 1 : 0;
        if (width < 0) {
            code = '?';
            width = 1;
        } else if (column + width + room_for_ellipsis > end) {
            code = L'…';
            width = 1;
            end = column + 1;
        }
        for (int i = 0; i < width; i++)
            screen_put(screen, column++, row, (struct cell){i ? 0 : code, foreground, STYLE_PLAIN});
    }
    return column;
}

style style_of_colour(const float rgb[3])
{
    style colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (style)lrintf(255 * CLAMP(rgb[i], 0.0f, 1.0f));
    return colour;
}
