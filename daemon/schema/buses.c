#include "schema/buses.h"

#include <string.h>

#include "schema/address.h"

int buses_count(const struct settings *settings)
{
    int count = 0;
    while (count < BUSES_MAX && settings_has(settings, SCOPE_BUS, count))
        count++;
    return count;
}

const char *buses_set_name(const struct settings *settings, int set)
{
    return set == MAIN_OUTPUT_SET ? "out" : settings->names[SCOPE_BUS][set - 1];
}

int buses_set_of(const struct settings *settings, int slot)
{
    const char *name = settings_text(settings, slot);
    return *name ? settings_find(settings, SCOPE_BUS, name) + 1 : MAIN_OUTPUT_SET;
}

static bool has_other_ports(const struct settings *settings, const char *name)
{
    return strcmp(name, "in") == 0 || strcmp(name, "out") == 0 ||
           settings_find(settings, SCOPE_INPUT, name) >= 0;
}

static bool check_route(const struct settings *settings, int slot, struct error *error)
{
    const char *name = settings_text(settings, slot);
    if (!*name || settings_find(settings, SCOPE_BUS, name) >= 0)
        return true;
    if (!buses_count(settings))
        return error_set(error, "there is no bus \"%.80s\"; add a section [bus %.80s]", name, name);
    address_explain_member(settings, SCOPE_BUS, name, error);
    return false;
}

bool buses_check(const struct settings *settings, int *slot, struct error *error)
{
    for (int member = 0; member < BUSES_MAX; member++) {
        const char *name = settings->names[SCOPE_BUS][member];
        *slot = PARAM_BUS_PORTS + member;
        if (*name && has_other_ports(settings, name))
            return error_set(error,
                             "a bus cannot be called \"%s\", as the port %s_1 is taken; give it "
                             "another name",
                             name, name);
    }
    for (int member = 0; member < POOLS_MAX; member++) {
        *slot = PARAM_POOL_BUS + member;
        if (!check_route(settings, *slot, error))
            return false;
    }
    *slot = PARAM_BIRD_BUS;
    return check_route(settings, *slot, error);
}

bool buses_check_unchanged(const struct settings *fresh, const struct settings *former,
                           struct error *error)
{
    for (int member = 0; member < BUSES_MAX; member++) {
        const char *name = fresh->names[SCOPE_BUS][member];
        const char *former_name = former->names[SCOPE_BUS][member];
        if (strcmp(name, former_name) != 0)
            return error_set(error,
                             "[bus %s] has been %s, which takes a restart, since it has JACK ports",
                             *name ? name : former_name, *name ? "added" : "removed");
    }
    return true;
}
