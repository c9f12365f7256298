#include "config/learned_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/path.h"
#include "base/tokens.h"
#include "schema/text_forms.h"

#define FILE_NAME "learned.bindings"
#define FIRST_LINE "terrasong-bindings 1"
#define PICKUP_WORD "pickup"

enum { FILE_BYTES_MAX = 1 << 20 };

static bool parse_line(char *line, struct learned_list *list, struct error *error)
{
    struct token control, action, pickup;
    if (!token_next(&line, &control, error) || !token_next(&line, &action, error) ||
        !token_next(&line, &pickup, error))
        return false;
    if (!control.text)
        return true;
    if (!action.text || strlen(action.text) >= LIVE_TEXT_SIZE ||
        (pickup.text && strcmp(pickup.text, PICKUP_WORD) != 0))
        return error_set(error,
                         "this is no binding; write one as in: \"cc 21\" \"/terrain/speed\"");
    if (list->count == LEARNED_MAX)
        return error_set(error, "this is one too many; at most %d fit", LEARNED_MAX);
    struct learned *learned = &list->entries[list->count++];
    learned->picks_up = pickup.text != NULL;
    snprintf(learned->action, sizeof learned->action, "%s", action.text);
    if (!bind_source_parse(control.text, &learned->source, error))
        return false;
    return (learned->source.kind != SOURCE_EVENT && !*learned->source.first) ||
           error_set(error, "\"%.80s\" cannot be learned; give it a [bind] in the config",
                     control.text);
}

bool learned_file_parse(struct text_file *file, struct learned_list *list, struct error *error)
{
    list->count = 0;
    if (!text_file_check(file, error))
        return false;
    char *line = text_file_line(file);
    if (line && strcmp(line, FIRST_LINE) != 0)
        return error_set(error, "the first line is \"%.80s\", and this release reads only \"%s\"",
                         line, FIRST_LINE);
    while ((line = text_file_line(file)))
        if (!parse_line(line, list, error))
            return false;
    return true;
}

bool learned_file_load(const char *folder, struct learned_list *list, struct error *error)
{
    char path[PATH_MAX];
    struct text_file file;
    list->count = 0;
    snprintf(path, sizeof path, "%s/" FILE_NAME, folder);
    if (access(path, F_OK) != 0)
        return true;
    if (!text_file_read(&file, path, FILE_BYTES_MAX, error))
        return false;
    const bool good = learned_file_parse(&file, list, error);
    free(file.bytes);
    if (good)
        return true;
    list->count = 0;
    return error_locate(error, "%s:%d", path, file.line_number);
}

static void print_list(const struct learned_list *list, FILE *out)
{
    fputs(FIRST_LINE "\n", out);
    for (int i = 0; i < list->count; i++) {
        char source[ADDRESS_SIZE], control[QUOTED_SIZE(ADDRESS_SIZE)];
        char action[QUOTED_SIZE(LIVE_TEXT_SIZE)];
        bind_source_format(&list->entries[i].source, source);
        token_quote(control, source);
        token_quote(action, list->entries[i].action);
        fprintf(out, "%s %s%s\n", control, action,
                list->entries[i].picks_up ? " " PICKUP_WORD : "");
    }
}

bool learned_file_save(const char *folder, const struct learned_list *list, struct error *error)
{
    char path[PATH_MAX];
    struct draft draft;
    snprintf(path, sizeof path, "%s/" FILE_NAME, folder);
    if (path_make_folder(folder) && draft_open(&draft, path)) {
        print_list(list, draft.out);
        if (draft_commit(&draft, DRAFT_SYNCED))
            return true;
    }
    return error_set(error, "%.800s: %s; give --state-dir a folder that can be written", path,
                     strerror(errno));
}

bool learned_list_takes(const struct learned_list *list, const char *address)
{
    struct bind_source came = {.kind = SOURCE_OSC};
    address_fold(address, came.address);
    for (int i = 0; i < list->count; i++)
        if (bind_source_matches(&list->entries[i].source, &came))
            return true;
    return false;
}
