#include "jack/pipewire.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pipewire_leave_quantum_free(void)
{
    const char *given = getenv("PIPEWIRE_PROPS"), *closing = " }";
    char *joined;
    given = given ? given + strspn(given, " \t\n") : "";
    if (*given == '{') {
        given++;
        closing = "";
    }
    if (asprintf(&joined, "{ node.lock-quantum = false %s%s", given, closing) < 0)
        return;
    setenv("PIPEWIRE_PROPS", joined, 1);
    free(joined);
}
