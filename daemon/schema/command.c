#include "schema/command.h"

const struct command_row command_rows[COMMAND_ROW_COUNT] = {
#define COMMAND(scope, id, address, handler, help, ...) \
    {(address), (help), SCOPE_##scope, HANDLER_##handler, {__VA_ARGS__}},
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
    for (const struct command_argument *argument = command_rows[id].arguments; argument->kind;
         argument++)
        if (argument->kind == ARGUMENT_PORT)
            return true;
    return false;
}
