#include "schema/network.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "schema/parameter.h"
#include "schema/text_forms.h"

bool peer_parse(struct peer *peer, const char *text)
{
    *peer = (struct peer){.kind = strchr(text, ':') ? PEER_IPV6 : PEER_IPV4};
    return inet_pton(peer->kind == PEER_IPV6 ? AF_INET6 : AF_INET, text, peer->host) == 1;
}

bool peer_is_loopback(const struct peer *peer)
{
    static const uint8_t ipv6_loopback[16] = {[15] = 1};
    return peer->kind == PEER_IPV4
               ? peer->host[0] == 127
               : peer->kind == PEER_IPV6 && memcmp(peer->host, ipv6_loopback, 16) == 0;
}

struct peer peer_other_loopback(const struct peer *bound)
{
    const struct peer ipv4 = {.kind = PEER_IPV4, .host = {127, 0, 0, 1}, .port = bound->port};
    const struct peer ipv6 = {.kind = PEER_IPV6, .host = {[15] = 1}, .port = bound->port};
    if (peer_same_host(bound, &ipv4) || peer_same_host(bound, &(struct peer){.kind = PEER_IPV4}))
        return ipv6;
    if (peer_same_host(bound, &ipv6))
        return ipv4;
    return (struct peer){.kind = PEER_NOBODY};
}

bool peer_same_host(const struct peer *a, const struct peer *b)
{
    return a->kind == b->kind && memcmp(a->host, b->host, sizeof a->host) == 0;
}

bool peer_same(const struct peer *a, const struct peer *b)
{
    return peer_same_host(a, b) && a->port == b->port;
}

void peer_format(const struct peer *peer, char text[PEER_TEXT_SIZE])
{
    const bool ipv6 = peer->kind == PEER_IPV6;
    char host[INET6_ADDRSTRLEN];
    inet_ntop(ipv6 ? AF_INET6 : AF_INET, peer->host, host, sizeof host);
    snprintf(text, PEER_TEXT_SIZE, ipv6 ? "[%s]:%d" : "%s:%d", host, peer->port);
}

/* A whole number from 0 to `most` in plain digits, or -1. */
static int small_number(const char *text, int most)
{
    const size_t length = strlen(text);
    if (!length || length > 5 || strspn(text, "0123456789") != length)
        return -1;
    const long number = strtol(text, NULL, 10);
    return number <= most ? (int)number : -1;
}

bool allow_list_parse(struct allow_list *list, const char *text, struct error *error)
{
    const char *item;
    list->count = 0;
    for (size_t length; (length = list_next(&text, ", \t", &item)); list->count++) {
        if (list->count == ALLOW_ENTRIES_MAX)
            return error_set(error, "an allow list holds at most %d entries", ALLOW_ENTRIES_MAX);
        char entry[PEER_TEXT_SIZE];
        const int shown = snprintf(entry, sizeof entry, "%.*s", (int)length, item);
        char *slash = strchr(entry, '/');
        if (slash)
            *slash = '\0';
        struct peer *network = &list->entries[list->count].network;
        const bool numeric = shown < PEER_TEXT_SIZE && peer_parse(network, entry);
        const int all_bits = numeric && network->kind == PEER_IPV6 ? 128 : 32;
        const int bits = slash ? small_number(slash + 1, all_bits) : all_bits;
        if (!numeric || bits < 0)
            return error_set(error,
                             "\"%.*s\" is not an address or a network; write numbers, as in "
                             "192.168.1.20, 192.168.1.0/24 or fd00::/8",
                             shown < 80 ? shown : 80, item);
        list->entries[list->count].prefix_bits = bits;
    }
    return true;
}

bool allow_list_has(const struct allow_list *list, const struct peer *peer)
{
    for (int i = 0; i < list->count; i++) {
        const struct peer *network = &list->entries[i].network;
        const int bytes = list->entries[i].prefix_bits / 8, bits = list->entries[i].prefix_bits % 8;
        if (network->kind == peer->kind && memcmp(network->host, peer->host, bytes) == 0 &&
            (!bits || (network->host[bytes] ^ peer->host[bytes]) >> (8 - bits) == 0))
            return true;
    }
    return false;
}

bool host_port_parse(const char *text, char host[HOST_SIZE], int *port, struct error *error)
{
    const char *colon = strrchr(text, ':');
    const bool bracketed = colon && text[0] == '[' && colon[-1] == ']';
    const int length = colon ? (int)(colon - text) - 2 * bracketed : 0;
    *port = colon ? small_number(colon + 1, 65535) : -1;
    if (length <= 0 || length >= HOST_SIZE || *port <= 0 ||
        (!bracketed && strchr(text, ':') != colon))
        return error_set(error,
                         "\"%.80s\" is not HOST:PORT; write it as 127.0.0.1:7000 or [::1]:7000, "
                         "with a port from 1 to 65535",
                         text);
    snprintf(host, HOST_SIZE, "%.*s", length, text + bracketed);
    return check_host(host, error);
}

bool check_allow_list(const char *text, struct error *error)
{
    struct allow_list list;
    return allow_list_parse(&list, text, error);
}

bool check_numeric_host(const char *text, struct error *error)
{
    struct peer peer;
    return peer_parse(&peer, text) ||
           error_set(error,
                     "\"%.80s\" is not a numeric address; write 127.0.0.1 or ::1 for this "
                     "machine alone, or 0.0.0.0 or :: for every network",
                     text);
}

bool check_host(const char *text, struct error *error)
{
    const char *colon = strchr(text, ':');
    bool plain = *text && strlen(text) < HOST_SIZE && (!colon || strchr(colon + 1, ':'));
    for (const char *letter = text; plain && *letter; letter++)
        plain = isalnum((unsigned char)*letter) || strchr(".-_:%", *letter);
    return plain || error_set(error,
                              "\"%.80s\" is not a host; write a name or an IPv4 or IPv6 address, "
                              "with no port and no brackets",
                              text);
}
