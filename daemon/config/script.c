#include "config/script.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/binding.h"
#include "config/config_keys.h"
#include "net/log_line.h"
#include "net/received.h"
#include "schema/text_forms.h"
#include "schema/validator.h"

/* What a script's lines are checked against. */
struct audience {
    const struct settings *settings;
    const struct learned_list *learned;
    bool learns; /* an earlier line has asked to, so any address may come to be bound */
};

static bool check_message(const struct message *message, struct audience *audience,
                          struct command *command, struct error *error)
{
    enum verdict verdict = validate_message(audience->settings, message, command, error);
    if (verdict == VERDICT_UNKNOWN &&
        (audience->learns || learned_list_takes(audience->learned, message->address) ||
         binding_sections_take(audience->settings, message->address)))
        return true;
    if (verdict == VERDICT_UNKNOWN || verdict == VERDICT_REFUSED)
        verdict = validate_written(audience->settings, message, command, error);
    audience->learns |= command->id == COMMAND_BIND_LEARN;
    return verdict == VERDICT_ACCEPTED || verdict == VERDICT_IGNORED;
}

/* Parsing cuts a line up, so it works on a copy. */
static bool parse_line(const char *text, char copy[SCRIPT_LINE_BYTES_MAX + 1], double *seconds,
                       struct message *message, struct error *error)
{
    *message->address = '\0';
    const size_t length = *text == '#' ? 0 : strlen(text);
    if (length > SCRIPT_LINE_BYTES_MAX)
        return error_set(error, "the line is longer than %d bytes; split it",
                         SCRIPT_LINE_BYTES_MAX);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return log_line_parse(copy, seconds, message, error);
}

static int compare_lines(const void *first, const void *second)
{
    const struct script_line *a = first, *b = second;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return a->text < b->text ? -1 : 1;
}

static bool parse_lines(struct script *script, struct text_file *file,
                        const struct settings *settings, const struct learned_list *learned,
                        struct error *error)
{
    struct audience audience = {.settings = settings, .learned = learned};
    if (!text_file_check(file, error)) {
        file->line_number = 1;
        return false;
    }
    int room = 0;
    for (const char *text; (text = text_file_line(file));) {
        char copy[SCRIPT_LINE_BYTES_MAX + 1];
        struct message message;
        struct command command = {0};
        double seconds;
        if (!parse_line(text, copy, &seconds, &message, error))
            return false;
        if (!*message.address)
            continue;
        if (!check_message(&message, &audience, &command, error))
            return false;
        if (script->count == room) {
            room = room ? 2 * room : 256;
            struct script_line *grown = realloc(script->lines, room * sizeof *grown);
            if (!grown)
                return error_set(error, "out of memory");
            script->lines = grown;
        }
        script->lines[script->count++] =
            (struct script_line){seconds, text, command_uses_state(command.id)};
    }
    if (script->count)
        qsort(script->lines, (size_t)script->count, sizeof *script->lines, compare_lines);
    return true;
}

/* A script may load a scene that it saves itself. This cuts the file's bytes up. */
static void add_scenes_saved_by(struct text_file *file, struct settings *settings)
{
    for (const char *text; (text = text_file_line(file));) {
        char copy[SCRIPT_LINE_BYTES_MAX + 1], name[NAME_SIZE];
        struct message message;
        struct error ignored; /* each line is checked afterwards */
        double seconds;
        if (!strcasestr(text, command_rows[COMMAND_SCENE_SAVE].address) ||
            !parse_line(text, copy, &seconds, &message, &ignored) ||
            strcasecmp(message.address, command_rows[COMMAND_SCENE_SAVE].address) != 0 ||
            !name_parse(received_text(&message, 0), name, &ignored) ||
            settings_find(settings, SCOPE_SCENE, name) >= 0)
            continue;
        const int member = config_pick_member(settings, NULL, SCOPE_SCENE, name);
        if (member >= 0)
            memcpy(settings->names[SCOPE_SCENE][member], name, NAME_SIZE);
    }
}

bool script_parse(struct script *script, struct text_file *file, const struct settings *settings,
                  const struct learned_list *learned, struct error *error)
{
    *script = (struct script){.bytes = file->bytes};
    struct settings *foreseen = malloc(sizeof *foreseen);
    struct text_file copy = {.bytes = malloc(file->size + 1), .size = file->size};
    bool good = false;
    if (foreseen && copy.bytes) {
        *foreseen = *settings;
        memcpy(copy.bytes, file->bytes, file->size + 1);
        add_scenes_saved_by(&copy, foreseen);
        good = parse_lines(script, file, foreseen, learned, error);
    } else {
        error_set(error, "out of memory");
    }
    free(copy.bytes);
    free(foreseen);
    return good;
}

bool script_load(struct script *script, const char *path, const struct settings *settings,
                 const struct learned_list *learned, struct error *error)
{
    struct text_file file;
    return text_file_read(&file, path, SCRIPT_BYTES_MAX, error) &&
           (script_parse(script, &file, settings, learned, error) ||
            error_locate(error, "%s:%d", path, file.line_number));
}

void script_clear(struct script *script)
{
    free(script->lines);
    free(script->bytes);
    *script = (struct script){0};
}

void script_play_line(const struct script *script, int line, message_sink *sink, void *context)
{
    char copy[SCRIPT_LINE_BYTES_MAX + 1];
    struct message message;
    struct error error;
    double due;
    if (parse_line(script->lines[line].text, copy, &due, &message, &error))
        sink(context, &message);
}

void script_play(const struct script *script, int *next, double seconds, message_sink *sink,
                 void *context)
{
    while (*next < script->count && script->lines[*next].seconds <= seconds)
        script_play_line(script, (*next)++, sink, context);
}
