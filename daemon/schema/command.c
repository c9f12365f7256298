#include "schema/command.h"

const struct command_row command_rows[COMMAND_ROW_COUNT] = {
#define COMMAND(in_scope, id, at, by_handler, from_sender, with_answer, text, ...) \
    {.address = (at),                                                              \
     .help = (text),                                                               \
     .scope = SCOPE_##in_scope,                                                    \
     .handler = HANDLER_##by_handler,                                              \
     .sender = SENDER_##from_sender,                                               \
     .answer = ANSWER_##with_answer,                                               \
     .arguments = {__VA_ARGS__}},
#include "schema/table/all.def"
};

char command_argument_type(const struct command_argument *argument)
{
    if (argument->kind == ARGUMENT_INTEGER || argument->kind == ARGUMENT_PORT)
        return 'i';
    return argument->kind == ARGUMENT_NUMBER ? 'f' : 's';
}

bool command_only_asks(enum command_id id)
{
    return id < COMMAND_ROW_COUNT && command_rows[id].sender == SENDER_VIEWER;
}
