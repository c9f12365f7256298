#include "io/head_file.h"

#include <stdlib.h>

bool head_file_load(const struct settings *settings, const struct layout *layout, int rate_hz,
                    struct head_filters **head, struct problem *problem)
{
    (void)settings;
    (void)rate_hz;
    *head = NULL;
    return layout->kind != LAYOUT_BINAURAL ||
           problem_set(problem, "this build has no binaural output; choose stereo");
}

void head_file_free(struct head_filters *head)
{
    free(head);
}
