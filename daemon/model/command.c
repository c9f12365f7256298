#include "model/command.h"

const struct command_row command_rows[COMMAND_ROW_COUNT] = {
#define COMMAND(scope, id, address, handler, help, ...) \
    {(address), (help), SCOPE_##scope, HANDLER_##handler, {__VA_ARGS__}},
#include "model/table/all.def"
};
