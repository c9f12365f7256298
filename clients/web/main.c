/* terrasong-web: reads the options, and serves. */
#include "base/log.h"
#include "web/bridge.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_BAD_USAGE };

static bool run(const struct web_options *options, struct problem *problem)
{
    if (options->mode == WEB_SERVE)
        return bridge_run(options, problem);
    if (options->mode == WEB_HELP)
        web_options_print_help(stdout);
    else
        puts("terrasong-web " PACKAGE_VERSION);
    return fflush(stdout) == 0 || problem_set(problem, "cannot write to standard output");
}

int main(int count, char **words)
{
    struct web_options options;
    struct problem problem;
    const bool understood = web_options_parse(&options, count, words, &problem);
    if (understood && run(&options, &problem))
        return STATUS_DONE;
    notice(NOTICE_ERROR, "%s", problem.text);
    return understood ? STATUS_FAILED : STATUS_BAD_USAGE;
}
