#include "host/live.h"

bool live_run(const struct options *options, struct config *config, struct problem *problem)
{
    (void)options;
    config_free(config);
    return problem_set(problem, "this build only renders; give --render");
}
