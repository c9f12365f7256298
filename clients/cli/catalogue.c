#include "cli/catalogue.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "net/received.h"
#include "schema/address.h"
#include "schema/text_forms.h"

#define NAMES_TIMEOUT_MAX_S 0.3

static void visit_members(const struct settings *names, enum scope scope, const char *row,
                          struct entry entry, entry_visitor *visit, void *context)
{
    int members[MEMBERS_MAX];
    const int count = names && scope != SCOPE_WORLD ? settings_list(names, scope, members) : 0;
    for (int i = 0; i < count || i == 0; i++) {
        address_of_member(row, count ? names->names[scope][members[i]] : "NAME", entry.address);
        visit(context, &entry);
    }
}

void catalogue_walk(const struct settings *names, entry_visitor *visit, void *context)
{
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++)
        visit_members(names, row->scope, row->address,
                      (struct entry){.help = row->help, .parameter = row}, visit, context);
    for (const struct command_row *row = command_rows; row < command_rows + COMMAND_ROW_COUNT;
         row++)
        visit_members(names, row->scope, row->address,
                      (struct entry){.help = row->help, .command = row}, visit, context);
    for (enum sent_kind kind = KIND_STREAM; kind <= KIND_REPLY; kind++)
        for (const struct sent_row *row = sent_rows; row < sent_rows + SENT_COUNT; row++)
            if (row->kind == kind)
                visit_members(names, row->scope, row->address,
                              (struct entry){.help = row->help, .sent = row}, visit, context);
}

static bool read_name(void *context, const struct message *message)
{
    struct settings *names = context;
    struct error error;
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++) {
        char address[ADDRESS_SIZE], name[NAME_SIZE];
        int members[MEMBERS_MAX];
        const int count = settings_list(names, scope, members);
        snprintf(address, sizeof address, "/list/%s", scope_word(scope));
        if (strcmp(message->address, address) == 0 && count < scope_capacity(scope) &&
            name_parse(received_text(message, 0), name, &error))
            memcpy(names->names[scope][count], name, NAME_SIZE);
    }
    return received_is_done(message, "/list");
}

bool catalogue_ask_names(struct daemon_client *client, double timeout_s, struct settings *names)
{
    daemon_client_send_text(client, "/list", NULL);
    return daemon_client_read(client, fmin(timeout_s, NAMES_TIMEOUT_MAX_S), read_name, names);
}
