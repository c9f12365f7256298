#include "net/udp.h"

#include <assert.h>
#include <errno.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/numbers.h"
#include "net/socket_address.h"
#include "schema/network.h"

enum { RECEIVE_BUFFER_BYTES = 4 << 20 };

static int open_socket(const struct peer *peer)
{
    return socket(peer->kind == PEER_IPV4 ? AF_INET : AF_INET6,
                  SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static void set_option(int descriptor, int level, int option, int value)
{
    setsockopt(descriptor, level, option, &value, sizeof value);
}

int udp_listen(const struct peer *local, struct error *error)
{
    union socket_address address;
    const socklen_t size = socket_address_of_peer(local, &address);
    const int descriptor = open_socket(local);
    if (descriptor >= 0) {
        set_option(descriptor, SOL_SOCKET, SO_RCVBUF, RECEIVE_BUFFER_BYTES);
        if (local->kind == PEER_IPV6)
            set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        if (bind(descriptor, &address.any, size) == 0)
            return descriptor;
    }
    const int error_code = errno;
    char where[PEER_TEXT_SIZE];
    peer_format(local, where);
    error_set(error, "cannot listen on UDP %s: %s", where, strerror(error_code));
    if (descriptor >= 0)
        close(descriptor);
    errno = error_code;
    return -1;
}

int udp_open_to(const struct peer *destination, int multicast_ttl, const char *interface,
                struct error *error)
{
    const int index = *interface ? (int)if_nametoindex(interface) : 0;
    if (*interface && !index) {
        error_set(error, "there is no network interface \"%s\"; `ip link` lists them", interface);
        return -1;
    }
    const int descriptor = open_socket(destination);
    if (descriptor < 0) {
        error_set(error, "cannot open a socket: %s", strerror(errno));
    } else if (destination->kind == PEER_IPV4) {
        const struct ip_mreqn through = {.imr_ifindex = index};
        set_option(descriptor, SOL_SOCKET, SO_BROADCAST, 1);
        set_option(descriptor, IPPROTO_IP, IP_MULTICAST_TTL, multicast_ttl);
        setsockopt(descriptor, IPPROTO_IP, IP_MULTICAST_IF, &through, sizeof through);
    } else {
        set_option(descriptor, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, multicast_ttl);
        set_option(descriptor, IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
    }
    return descriptor;
}

bool udp_send(int socket, const struct peer *to, const void *bytes, size_t size)
{
    union socket_address address;
    const socklen_t address_size = socket_address_of_peer(to, &address);
    return sendto(socket, bytes, size, 0, &address.any, address_size) >= 0;
}

static int datagrams_in(const struct udp_run *run)
{
    return (int)((run->size + run->datagram_size - 1) / run->datagram_size);
}

struct segmenting {
    _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(uint16_t))];
};

static void ask_for_segments(struct msghdr *header, struct segmenting *segmenting, uint16_t size)
{
    *segmenting = (struct segmenting){0};
    header->msg_control = segmenting->bytes;
    header->msg_controllen = sizeof segmenting->bytes;
    struct cmsghdr *control = CMSG_FIRSTHDR(header);
    control->cmsg_level = SOL_UDP;
    control->cmsg_type = UDP_SEGMENT;
    control->cmsg_len = CMSG_LEN(sizeof size);
    memcpy(CMSG_DATA(control), &size, sizeof size);
}

/* Returns how many were lost. */
static int send_one_by_one(int socket, const struct peer *to, const struct udp_run *run,
                           int *error_code)
{
    for (size_t at = 0; at < run->size; at += run->datagram_size)
        if (!udp_send(socket, to, run->bytes + at, MIN(run->datagram_size, run->size - at))) {
            *error_code = errno;
            return datagrams_in(run) - (int)(at / run->datagram_size);
        }
    return 0;
}

int udp_send_runs(int socket, const struct peer *to, const struct udp_run *runs, int count,
                  int *error_code)
{
    struct iovec parts[UDP_RUNS_MAX];
    struct segmenting segmentings[UDP_RUNS_MAX];
    struct mmsghdr headers[UDP_RUNS_MAX];
    union socket_address address;
    const socklen_t address_size = socket_address_of_peer(to, &address);
    assert(count <= UDP_RUNS_MAX);
    for (int i = 0; i < count; i++) {
        parts[i] = (struct iovec){.iov_base = (void *)runs[i].bytes, .iov_len = runs[i].size};
        headers[i] = (struct mmsghdr){.msg_hdr = {.msg_name = &address,
                                                  .msg_namelen = address_size,
                                                  .msg_iov = &parts[i],
                                                  .msg_iovlen = 1}};
        if (datagrams_in(&runs[i]) > 1)
            ask_for_segments(&headers[i].msg_hdr, &segmentings[i], runs[i].datagram_size);
    }
    int done = 0, lost = 0;
    *error_code = 0;
    while (done < count && !lost) {
        const int sent = sendmmsg(socket, headers + done, count - done, 0);
        /* The kernel will not cut up a run for a device without checksum offload, or with a small
         * MTU. Any other error comes again. */
        if (sent < 0)
            lost = send_one_by_one(socket, to, &runs[done], error_code);
        done += MAX(sent, 1);
    }
    while (done < count)
        lost += datagrams_in(&runs[done++]);
    return lost;
}

ssize_t udp_receive(int socket, void *bytes, size_t room, struct peer *from)
{
    union socket_address address = {.ipv6 = {0}};
    socklen_t address_size = sizeof address;
    const ssize_t size = recvfrom(socket, bytes, room, 0, &address.any, &address_size);
    if (size >= 0)
        *from = socket_address_to_peer(&address);
    return size;
}

int udp_port(int socket)
{
    union socket_address address = {.ipv6 = {0}};
    socklen_t size = sizeof address;
    getsockname(socket, &address.any, &size);
    return socket_address_to_peer(&address).port;
}

bool udp_resolve(const char *host, int port, enum udp_lookup lookup, struct peer *peer,
                 struct error *error)
{
    const struct addrinfo wanted = {.ai_socktype = SOCK_DGRAM,
                                    .ai_flags = lookup == LOOKUP_NUMERIC ? AI_NUMERICHOST : 0};
    struct addrinfo *found;
    const int error_code = getaddrinfo(host, NULL, &wanted, &found);
    if (error_code)
        return error_set(error, "cannot find the host \"%s\": %s", host, gai_strerror(error_code));
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    chosen = chosen->ai_family == AF_INET ? chosen : found;
    union socket_address address = {.ipv6 = {0}};
    memcpy(&address, chosen->ai_addr, chosen->ai_addrlen);
    *peer = socket_address_to_peer(&address);
    peer->port = (uint16_t)port;
    freeaddrinfo(found);
    return true;
}
