#include "markup.h"

#include <stdio.h>
#include <string.h>

static void print_markdown(const char *before, const char *text, const char *after)
{
    const char *special = strchr(before, '`') ? "|" : "|*_<[\\";
    if (!text)
        return;
    fputs(*text ? before : " ", stdout);
    for (const char *letter = text; *letter; letter++)
        printf("%s%c", strchr(special, *letter) ? "\\" : "", *letter);
    printf("%s |", *text ? after : "");
}

static void print_man(const char *before, const char *text, const char *after)
{
    if (!text || !*text)
        return;
    fputs(before, stdout);
    for (; *text; text++)
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    fputs(after, stdout);
}

void markup_heading(enum markup markup, const char *text)
{
    printf(markup == MARKUP_MAN ? ".SS %s\n" : "\n### `%s`\n\n", text);
}

void markup_list(enum markup markup, struct item heads)
{
    const char *const columns[] = {heads.term, heads.facts, heads.initial, heads.help};
    for (int line = 0; markup == MARKUP_MARKDOWN && line < 2; line++) {
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            if (columns[i])
                printf("| %s ", line ? "---" : columns[i]);
        puts("|");
    }
}

void markup_item(enum markup markup, struct item item)
{
    if (markup == MARKUP_MAN) {
        print_man(".TP\n\\fB", item.term, "\\fR");
        print_man(" \\fI", item.facts, "\\fR");
        print_man(" (default ", item.initial, ")");
        print_man("\n\\&", item.help, ".");
    } else {
        print_markdown("| `", item.term, "`");
        print_markdown(" `", item.facts, "`");
        print_markdown(" `", item.initial, "`");
        print_markdown(" ", item.help, "");
    }
    putchar('\n');
}
