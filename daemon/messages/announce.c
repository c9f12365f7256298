#include "messages/announce.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/utf8.h"
#include "schema/address.h"

static void announce_begin(struct announcement *announcement, const char *address)
{
    message_init(&announcement->message, address);
    announcement->text_count = 0;
}

static void announce_text(struct announcement *announcement, const char *text)
{
    assert(announcement->text_count < COUNT_OF(announcement->texts));
    char *copy = announcement->texts[announcement->text_count++];
    utf8_copy(copy, ANNOUNCED_TEXT_SIZE, text);
    message_add_text(&announcement->message, copy);
}

void announce_event(struct announcement *announcement, const struct event *event)
{
    const struct sent_row *row = &sent_rows[event->sent];
    const float *number = event->numbers;
    announce_begin(announcement, row->address);
    if (row->scope != SCOPE_WORLD)
        address_of_member(row->address, event->name, announcement->message.address);
    for (const char *type = row->types; *type && *type != '*'; type++) {
        const int texts = announcement->text_count;
        if (*type == 's')
            announce_text(announcement, texts < EVENT_TEXTS_MAX && event->texts[texts]
                                            ? event->texts[texts]
                                            : event->name);
        else if (*type == 'i')
            message_add_integer(&announcement->message, *number++);
        else
            message_add_float(&announcement->message, *number++);
    }
}

void announce_value(struct announcement *announcement, const struct settings *settings, int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    char address[ADDRESS_SIZE], name[NAME_SIZE];
    settings_address(settings, slot, address);
    announce_begin(announcement, address);
    if (parameter->type == TYPE_CHOICE &&
        parameter_choice_name(parameter, settings_integer(settings, slot), name))
        announce_text(announcement, name);
    if (parameter_is_text(parameter))
        announce_text(announcement, settings_text(settings, slot));
    else if (parameter->type == TYPE_NUMBER)
        message_add_float(&announcement->message, settings_number(settings, slot));
    else
        message_add_integer(&announcement->message, settings_number(settings, slot));
}
