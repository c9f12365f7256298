#include "web/access.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "schema/parameter.h"
#include "schema/text_forms.h"

static void add_name(struct access_policy *policy, const char *name, size_t length,
                     const char *domain)
{
    assert(policy->name_count < ACCESS_NAMES_MAX);
    snprintf(policy->names[policy->name_count++], HOST_SIZE, "%.*s%s", (int)length, name, domain);
}

void access_init(struct access_policy *policy)
{
    char own[HOST_SIZE / 2] = "";
    *policy = (struct access_policy){0};
    add_name(policy, "localhost", strlen("localhost"), "");
    if (gethostname(own, sizeof own - 1) != 0 || !*own)
        return;
    add_name(policy, own, strlen(own), "");
    add_name(policy, own, strcspn(own, "."), "");
    add_name(policy, own, strcspn(own, "."), ".local");
}

bool access_allow(struct access_policy *policy, enum access_level level, const char *list,
                  struct error *error)
{
    struct allow_list *all = level == ACCESS_CONTROL ? &policy->controllers : &policy->viewers,
                      more;
    if (!allow_list_parse(&more, list, error))
        return false;
    if (all->count + more.count > ALLOW_ENTRIES_MAX)
        return error_set(error, "an allow list holds at most %d entries", ALLOW_ENTRIES_MAX);
    for (int i = 0; i < more.count; i++)
        all->entries[all->count++] = more.entries[i];
    return true;
}

bool access_add_names(struct access_policy *policy, const char *list, struct error *error)
{
    const char *item;
    for (size_t length; (length = list_next(&list, ", \t", &item));) {
        if (policy->name_count == ACCESS_NAMES_MAX)
            return error_set(error,
                             "there are too many names; %d fit, the machine's own among them",
                             ACCESS_NAMES_MAX);
        if (item[length - 1] == '.')
            length--;
        add_name(policy, item, length, "");
        if (!check_host(policy->names[policy->name_count - 1], error))
            return false;
    }
    return true;
}

bool access_add_origins(struct access_policy *policy, const char *list, struct error *error)
{
    const int count_before = policy->origin_count;
    const char *item;
    for (size_t length; (length = list_next(&list, ", \t", &item)); policy->origin_count++) {
        if (policy->origin_count == ACCESS_ORIGINS_MAX)
            return error_set(error, "there are too many origins; %d fit", ACCESS_ORIGINS_MAX);
        if (!origin_parse(item, length, policy->origins[policy->origin_count], error))
            return false;
    }
    return policy->origin_count > count_before ||
           error_set(error, "the LIST is empty; give an origin such as " ORIGIN_EXAMPLE);
}

bool access_lists_origin(const struct access_policy *policy, const char *origin)
{
    for (int i = 0; i < policy->origin_count; i++)
        if (strcmp(origin, policy->origins[i]) == 0)
            return true;
    return false;
}

enum access_level access_level_of(const struct access_policy *policy, const struct peer *peer)
{
    if (peer_is_loopback(peer) || allow_list_has(&policy->controllers, peer))
        return ACCESS_CONTROL;
    return allow_list_has(&policy->viewers, peer) ? ACCESS_VIEW : ACCESS_NONE;
}

/* A Host header without its port, its brackets or a closing dot. */
static void bare_host(const char *host, char bare[HOST_SIZE])
{
    const char *ends = ":";
    if (*host == '[') {
        host++;
        ends = "]";
    }
    size_t length = strcspn(host, ends);
    if (length && host[length - 1] == '.')
        length--;
    snprintf(bare, HOST_SIZE, "%.*s", (int)length, host);
}

/* Another site can point a name of its own at this machine, but cannot own a numeric address. */
static bool is_own_host(const struct access_policy *policy, const char *bare)
{
    struct peer numeric;
    for (int i = 0; i < policy->name_count; i++)
        if (strcasecmp(bare, policy->names[i]) == 0)
            return true;
    return peer_parse(&numeric, bare);
}

static bool is_origin_of(const char *origin, const char *scheme, const char *host)
{
    return strncasecmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

bool access_check_request(const struct access_policy *policy, const char *host, const char *origin,
                          struct error *error)
{
    char bare[HOST_SIZE];
    bare_host(host, bare);
    if (!is_own_host(policy, bare))
        return error_set(error,
                         "\"%.80s\" is not known as a name of this machine; use its numeric "
                         "address, or add the name to --host-names",
                         bare);
    if (!origin || is_origin_of(origin, "http://", host) ||
        is_origin_of(origin, "https://", host) || access_lists_origin(policy, origin))
        return true;
    if (origin_is_opaque(origin))
        return error_set(error, ORIGIN_OPAQUE_REASON);
    return error_set(error,
                     "a page of \"%.80s\" may not use the bridge; open http://%.80s/, or add that "
                     "origin to --allow-origin",
                     origin, host);
}
