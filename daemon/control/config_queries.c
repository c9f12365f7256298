#include "control/config_queries.h"

#include "base/utf8.h"
#include "config/config_print.h"
#include "config/saved_mods.h"

void config_queries_value(struct replies *replies, const struct config *config,
                          const struct command *command)
{
    const struct settings *settings = &config->settings;
    const struct parameter *parameter = parameter_of_slot(command->slot);
    char address[ADDRESS_SIZE], word[NAME_SIZE];
    settings_address(settings, command->slot, address);
    config_print_number(parameter, settings_number(settings, command->slot), word);
    const char *value =
        parameter_is_text(parameter) ? settings_text(settings, command->slot) : word;
    replies_send_event(replies, &command->peer,
                       &(struct event){.sent = SENT_CONFIG_VALUE, .texts = {address, value}});
}

void config_queries_mods(struct replies *replies, const struct config *config,
                         const struct command *command)
{
    const struct settings *settings = &config->settings;
    int members[MEMBERS_MAX];
    const int count = settings_list(settings, SCOPE_MOD, members);
    for (int i = 0; i < count; i++) {
        char from[ADDRESS_SIZE], to[ADDRESS_SIZE];
        struct message message;
        utf8_copy(from, sizeof from, settings_text(settings, PARAM_MOD_FROM + members[i]));
        utf8_copy(to, sizeof to, settings_text(settings, PARAM_MOD_TO + members[i]));
        message_init(&message, sent_rows[SENT_MOD_ENTRY].address);
        message_add_text(&message, settings->names[SCOPE_MOD][members[i]]);
        message_add_text(&message, from);
        message_add_text(&message, to);
        message_add_integer(&message, saved_mods_include(config, members[i]) ? 1 : 0);
        replies_send(replies, &command->peer, &message);
    }
    replies_done(replies, &command->peer, command_rows[command->id].address);
}
