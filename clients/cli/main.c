/* terrasong, the command-line client: reads its words and runs one verb. */
#include <errno.h>
#include <locale.h>

#include "base/log.h"
#include "cli/printing.h"
#include "cli/verbs.h"

static verb_action *const actions[VERB_ROW_COUNT] = {
    [VERB_STATUS] = verb_status,     [VERB_GET] = verb_get,       [VERB_SET] = verb_set,
    [VERB_SEND] = verb_send,         [VERB_LIST] = verb_list,     [VERB_WATCH] = verb_watch,
    [VERB_MONITOR] = verb_monitor,   [VERB_REPLAY] = verb_replay, [VERB_DUMP] = verb_dump,
    [VERB_COMPLETE] = verb_complete,
};

int main(int count, char **words)
{
    struct invocation invocation;
    struct error error;
    setlocale(LC_CTYPE, ""); /* for the widths of characters; numbers keep their point */
    if (!usage_parse(&invocation, count - 1, words + 1, &error)) {
        log_print(LOG_LEVEL_ERROR, "%s", error.text);
        return EXIT_BAD_USAGE;
    }
    bool done = true;
    if (invocation.texts[OPTION_HELP])
        usage_print_help(stdout);
    else if (invocation.texts[OPTION_VERSION])
        puts("terrasong " PACKAGE_VERSION);
    else
        done = actions[invocation.verb](&invocation, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && done)
        done = output_was_written(errno, &error);
    if (!done)
        log_print(LOG_LEVEL_ERROR, "%s", error.text);
    return done ? EXIT_DONE : EXIT_FAILED;
}
