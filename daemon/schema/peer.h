/* Who sent a command, and so who gets the reply. Only the server looks inside. */
#pragma once

#include <stdint.h>

enum peer_kind { PEER_NOBODY, PEER_SCRIPT, PEER_IPV4, PEER_IPV6 };

struct peer {
    uint8_t host[16]; /* IPv4 takes the first four bytes */
    uint32_t interface;
    uint16_t port;
    uint8_t kind;
};
