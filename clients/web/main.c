/* terrasong-web: reads the options, and serves. */
#include "base/log.h"
#include "web/bridge.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_BAD_USAGE };

static bool run(const struct web_options *options, struct error *error)
{
    if (options->mode == WEB_SERVE)
        return bridge_run(options, error);
    if (options->mode == WEB_HELP)
        web_options_print_help(stdout);
    else
        puts("terrasong-web " PACKAGE_VERSION);
    return fflush(stdout) == 0 || error_set(error, "cannot write to standard output");
}

int main(int count, char **words)
{
    struct web_options options;
    struct error error;
    const bool understood = web_options_parse(&options, count, words, &error);
    if (understood && run(&options, &error))
        return STATUS_DONE;
    log_print(LOG_LEVEL_ERROR, "%s", error.text);
    return understood ? STATUS_FAILED : STATUS_BAD_USAGE;
}
