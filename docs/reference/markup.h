/* Lists of terms with their facts and help, as Markdown tables or for a man page. */
#pragma once

enum markup { MARKUP_MARKDOWN, MARKUP_MAN };

/* `facts` and `initial` are left out where they are NULL. */
struct item {
    const char *term, *facts, *initial, *help;
};

void markup_heading(enum markup markup, const char *text);

/* Opens a list. The item holds the heads of the table's columns. */
void markup_list(enum markup markup, struct item heads);
void markup_item(enum markup markup, struct item item);
