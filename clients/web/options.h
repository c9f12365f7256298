/* The bridge's command line. */
#pragma once

#include <stdio.h>

#include "web/access.h"

enum web_mode { WEB_SERVE, WEB_HELP, WEB_VERSION };

struct web_options {
    enum web_mode mode;
    char daemon_host[HOST_SIZE];
    int daemon_port;
    struct peer bound; /* with the TCP port */
    const char *three_path;
    struct access_policy policy;
};

/* `words` are those after the program's name. */
bool web_options_parse(struct web_options *options, int count, char **words, struct error *error);
void web_options_print_help(FILE *out);
