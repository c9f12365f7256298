/* terrasong-web: reads the options, and serves. */
#include "base/log.h"
#include "base/option_table.h"
#include "web/bridge.h"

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
    const bool understood = web_options_parse(&options, count - 1, words + 1, &error);
    if (understood && run(&options, &error))
        return EXIT_DONE;
    log_print(LOG_LEVEL_ERROR, "%s", error.text);
    return understood ? EXIT_FAILED : EXIT_BAD_USAGE;
}
