#include "control/dump.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "config/config_print.h"

/* A stray byte takes two once it is UTF-8. */
enum { PART_BYTES_MAX = 512, PART_SIZE = 2 * PART_BYTES_MAX + 1 };

void dump_clear(struct dump *dump)
{
    free(dump->text);
    dump->text = NULL;
    dump->bytes = 0;
}

static void begin(struct dump *dump, const struct reloader *reloader)
{
    dump_clear(dump);
    dump->number = (dump->number + 1) % COUNTER_WRAP;
    FILE *out = open_memstream(&dump->text, &dump->bytes);
    if (!out)
        return;
    config_print_running(reloader_running_config(reloader), reloader->links.settings, out);
    if (fclose(out) != 0 || dump->bytes >= COUNTER_WRAP)
        dump_clear(dump);
}

/* Between two characters. */
static size_t end_of_part(const struct dump *dump, size_t offset)
{
    size_t end = offset;
    while (end < dump->bytes) {
        uint32_t code;
        const int length = utf8_decode(dump->text + end, &code);
        const size_t next = end + (length ? (size_t)length : 1);
        if (next - offset > PART_BYTES_MAX)
            break;
        end = next;
    }
    return end;
}

void dump_reply(struct dump *dump, const struct reloader *reloader, const struct command *command)
{
    struct replies *replies = reloader->links.replies;
    const size_t offset = (size_t)command->numbers[0];
    if (offset == 0)
        begin(dump, reloader);
    if (offset >= dump->bytes) {
        replies_fail(replies, &command->peer, command_rows[COMMAND_DUMP].address,
                     offset ? "the dump has no such offset; begin with 0"
                            : "the dump is too large");
        return;
    }
    const size_t end = end_of_part(dump, offset);
    char raw[PART_SIZE], part[PART_SIZE];
    snprintf(raw, sizeof raw, "%.*s", (int)(end - offset), dump->text + offset);
    utf8_copy(part, sizeof part, raw);
    struct message message;
    message_init(&message, sent_rows[SENT_DUMP_PART].address);
    message_add_integer(&message, dump->number);
    message_add_integer(&message, (double)offset);
    message_add_integer(&message, end < dump->bytes ? (double)end : 0);
    message_add_text(&message, part);
    replies_send(replies, &command->peer, &message);
}
