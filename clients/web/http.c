#include "web/http.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/numbers.h"
#include "web/assets.h"
#include "web/oscquery.h"
#include "web/tcp.h"

enum { HEADER_SIZE = 512, HEAD_BYTES = 2048, PIECE_BYTES = 16384, LOGGED_REFUSALS_BURST = 10 };

#define LOGGED_REFUSALS_PER_SECOND 0.1
#define PLAIN_TEXT "text/plain; charset=utf-8"

/* A refusal is written in one piece: its reason, and a head of under 256 bytes. */
_Static_assert(sizeof(struct error) + 256 <= HEAD_BYTES, "a refusal fits the buffer");

struct answer {
    int status;
    const char *type, *bytes;
    size_t size;
    char *owned;
};

/* No other site may frame the viewer, or read an answer unless its origin is listed. index.html
 * says what the viewer loads. */
static const char *const fixed_headers[][2] = {
    {"cache-control:", "no-store"},
    {"vary:", "Accept, Origin"},
    {"x-content-type-options:", "nosniff"},
    {"cross-origin-resource-policy:", "same-origin"},
    {"content-security-policy:", "base-uri 'none'; frame-ancestors 'none'"},
};

/* For a page of a listed origin (CORS). A browser asks for these before a request with headers of
 * the page's own, or from a public site to a private address. */
static const char *const sharing_headers[][2] = {
    {"access-control-allow-methods:", "GET, HEAD"},
    {"access-control-allow-headers:", "*"},
    {"access-control-allow-private-network:", "true"},
};

/* NULL if there is no such header. One that is too long reads as empty. */
static const char *header_of(struct lws *connection, enum lws_token_indexes token,
                             char text[HEADER_SIZE])
{
    if (lws_hdr_copy(connection, text, HEADER_SIZE, token) <= 0)
        *text = '\0';
    return lws_hdr_total_length(connection, token) > 0 ? text : NULL;
}

enum access_level http_access_level(const struct http_site *site, struct lws *connection)
{
    const struct peer peer = tcp_peer(lws_get_socket_fd(connection));
    return access_level_of(site->policy, &peer);
}

static bool authorize(struct http_site *site, struct lws *connection, struct error *error)
{
    char host[HEADER_SIZE], origin[HEADER_SIZE], who[PEER_TEXT_SIZE];
    header_of(connection, WSI_TOKEN_HOST, host);
    if (http_access_level(site, connection) == ACCESS_NONE)
        error_set(error, "this host is not allowed; add it to --allow-view or --allow-control");
    else if (access_check_request(site->policy, host,
                                  header_of(connection, WSI_TOKEN_ORIGIN, origin), error))
        return true;
    const struct peer peer = tcp_peer(lws_get_socket_fd(connection));
    peer_format(&peer, who);
    if (token_bucket_take(&site->logged_refusals, monotonic_seconds(), LOGGED_REFUSALS_PER_SECOND,
                          LOGGED_REFUSALS_BURST))
        log_print(LOG_LEVEL_WARNING, "refused %s: %s", who, error->text);
    return false;
}

static struct answer answer_text(int status, const char *text)
{
    char *body;
    const int size = asprintf(&body, "%s\n", text);
    if (size < 0)
        return (struct answer){.status = status, .type = PLAIN_TEXT};
    return (struct answer){
        .status = status, .type = PLAIN_TEXT, .bytes = body, .size = (size_t)size, .owned = body};
}

static struct answer answer_ok(const char *type, const char *bytes, size_t size)
{
    return (struct answer){.status = HTTP_STATUS_OK, .type = type, .bytes = bytes, .size = size};
}

/* Takes over the JSON. */
static struct answer answer_json(json_t *json)
{
    char *text = json ? json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12)) : NULL;
    json_decref(json);
    if (!text)
        return answer_text(HTTP_STATUS_INTERNAL_SERVER_ERROR, "out of memory");
    struct answer answer = answer_ok("application/json", text, strlen(text));
    answer.owned = text;
    return answer;
}

static const char *type_of(const char *path)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (strcmp(strrchr(path, '.'), types[i][0]) == 0)
            return types[i][1];
    return PLAIN_TEXT;
}

static struct answer answer_file(const struct http_site *site, const char *path)
{
    /* A missing three.js is served as an empty one, since the viewer reloads when a file fails. */
    if (strcmp(path, "/three.js") == 0)
        return answer_ok(type_of(path), site->three.bytes, site->three.size);
    for (const struct asset *asset = assets; asset->path; asset++)
        if (strcmp(asset->path, path) == 0)
            return answer_ok(type_of(path), (const char *)asset->bytes, asset->size);
    return answer_text(HTTP_STATUS_NOT_FOUND, "there is no such file; the viewer is at /?HTML");
}

static struct answer answer_attribute(const json_t *node, const char *attribute)
{
    if (!oscquery_has_attribute(attribute))
        return answer_text(HTTP_STATUS_BAD_REQUEST, "there is no such attribute; see /?HOST_INFO");
    const bool readable =
        json_integer_value(json_object_get(node, "ACCESS")) & OSCQUERY_ACCESS_READ;
    if (strcmp(attribute, "VALUE") == 0 && !readable)
        return (struct answer){.status = HTTP_STATUS_NO_CONTENT, .type = PLAIN_TEXT};
    return answer_json(json_pack("{sO*}", attribute, json_object_get(node, attribute)));
}

static struct answer answer_node(const struct http_site *site, struct lws *connection,
                                 const char *path, const char *attribute)
{
    json_t *node = oscquery_node(site->state, http_access_level(site, connection), path);
    if (!node)
        return answer_text(HTTP_STATUS_NOT_FOUND, "there is no such address; / lists them all");
    if (!*attribute)
        return answer_json(node);
    const struct answer answer = answer_attribute(node, attribute);
    json_decref(node);
    return answer;
}

static struct answer answer_health(const struct daemon_health *health)
{
    struct answer answer = answer_json(health_json(health));
    if (answer.status == HTTP_STATUS_OK && !health_is_well(health))
        answer.status = HTTP_STATUS_SERVICE_UNAVAILABLE;
    return answer;
}

static struct answer route(const struct http_site *site, struct lws *connection, const char *path)
{
    char query[HEADER_SIZE], accept[HEADER_SIZE];
    header_of(connection, WSI_TOKEN_HTTP_URI_ARGS, query);
    header_of(connection, WSI_TOKEN_HTTP_ACCEPT, accept);
    query[strcspn(query, "=&")] = '\0';
    if (strcmp(path, "/health") == 0 || strcmp(path, "/health/") == 0)
        return answer_health(&site->state->health);
    if (strcmp(query, "HOST_INFO") == 0)
        return answer_json(oscquery_host_info(site->state, site->name));
    const bool wants_page = strcmp(query, "HTML") == 0;
    /* Some clients name HTML among all else that they accept; a browser names it first. */
    const bool is_browser = strncmp(accept, "text/html,application/xhtml", 27) == 0;
    if (strcmp(path, "/") == 0 && (wants_page || (is_browser && !oscquery_has_attribute(query))))
        return answer_file(site, "/index.html");
    if (wants_page || strchr(path, '.'))
        return answer_file(site, path);
    return answer_node(site, connection, path, query);
}

/* NULL unless the request comes from a page of a listed origin. */
static const char *listed_origin(const struct http_site *site, struct lws *connection,
                                 char text[HEADER_SIZE])
{
    const char *origin = header_of(connection, WSI_TOKEN_ORIGIN, text);
    return origin && access_lists_origin(site->policy, origin) ? origin : NULL;
}

static int add_header(struct lws *connection, const char *name, const char *value, uint8_t **at,
                      uint8_t *end)
{
    return lws_add_http_header_by_name(connection, (const uint8_t *)name, (const uint8_t *)value,
                                       (int)strlen(value), at, end);
}

static bool write_head(const struct http_site *site, struct lws *connection,
                       const struct answer *answer)
{
    char origin[HEADER_SIZE];
    uint8_t buffer[LWS_PRE + HEAD_BYTES], *start = buffer + LWS_PRE, *at = start;
    uint8_t *end = buffer + sizeof buffer;
    int failed = lws_add_http_common_headers(connection, (unsigned)answer->status, answer->type,
                                             answer->size, &at, end);
    for (int i = 0; i < COUNT_OF(fixed_headers); i++)
        failed |= add_header(connection, fixed_headers[i][0], fixed_headers[i][1], &at, end);
    if (listed_origin(site, connection, origin)) {
        failed |= add_header(connection, "access-control-allow-origin:", origin, &at, end);
        for (int i = 0; i < COUNT_OF(sharing_headers); i++)
            failed |=
                add_header(connection, sharing_headers[i][0], sharing_headers[i][1], &at, end);
    }
    return !failed && lws_finalize_write_http_header(connection, start, &at, end) == 0;
}

/* Answers at once and hangs up, where libwebsockets would not call back for a body. */
static int reject(struct lws *connection, const char *status, const char *reason)
{
    char buffer[LWS_PRE + HEAD_BYTES];
    const int size = snprintf(buffer + LWS_PRE, HEAD_BYTES,
                              "HTTP/1.1 %s\r\nconnection: close\r\ncontent-type: " PLAIN_TEXT
                              "\r\ncontent-length: %zu\r\n\r\n%s\n",
                              status, strlen(reason) + 1, reason);
    lws_write(connection, (uint8_t *)buffer + LWS_PRE, (size_t)size, LWS_WRITE_HTTP_HEADERS);
    return -1;
}

/* Some clients offer HTTP/2 with every request. They are answered in HTTP/1.1, and in one piece. */
static int answer_at_once(const struct http_site *site, struct lws *connection)
{
    char path[HEADER_SIZE];
    header_of(connection, WSI_TOKEN_GET_URI, path);
    const struct answer answer = route(site, connection, path);
    uint8_t *body = malloc(LWS_PRE + answer.size);
    bool good = body && write_head(site, connection, &answer);
    if (good && answer.size) {
        memcpy(body + LWS_PRE, answer.bytes, answer.size);
        good = lws_write(connection, body + LWS_PRE, answer.size, LWS_WRITE_HTTP_FINAL) >= 0;
    }
    free(body);
    free(answer.owned);
    return good ? 1 : -1;
}

int http_confirm_upgrade(struct http_site *site, struct lws *connection, const char *protocol,
                         bool has_room_for_websocket)
{
    struct error error;
    if (!authorize(site, connection, &error))
        return reject(connection, "403 Forbidden", error.text);
    if (strcasecmp(protocol, "websocket") != 0)
        return answer_at_once(site, connection);
    if (!has_room_for_websocket)
        return reject(connection, "503 Service Unavailable",
                      "too many WebSockets are open; close one");
    return 0;
}

void http_clear(struct response *response)
{
    free(response->owned);
    *response = (struct response){0};
}

int http_answer(struct http_site *site, struct lws *connection, struct response *response,
                const char *path)
{
    const bool is_get = lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) > 0;
    const bool is_head = lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) > 0;
    char origin[HEADER_SIZE];
    const bool is_preflight = lws_hdr_total_length(connection, WSI_TOKEN_OPTIONS_URI) > 0 &&
                              header_of(connection, WSI_TOKEN_ORIGIN, origin);
    struct error error;
    if (!is_get && !is_head && !is_preflight)
        return reject(connection, "405 Method Not Allowed",
                      "use GET; values are set by OSC, over UDP or a WebSocket");
    if (!authorize(site, connection, &error))
        return reject(connection, "403 Forbidden", error.text);
    const struct answer answer =
        is_preflight ? answer_ok(PLAIN_TEXT, "", 0) : route(site, connection, path);
    http_clear(response);
    *response = (struct response){.rest = answer.bytes,
                                  .left = is_get ? answer.size : 0,
                                  .owned = answer.owned,
                                  .pending = true};
    lws_callback_on_writable(connection);
    return write_head(site, connection, &answer) ? 0 : -1;
}

int http_write(struct lws *connection, struct response *response)
{
    uint8_t piece[LWS_PRE + PIECE_BYTES];
    const size_t size = MIN(response->left, PIECE_BYTES);
    if (!response->pending)
        return 0;
    if (size == 0) {
        http_clear(response);
        return lws_http_transaction_completed(connection) ? -1 : 0;
    }
    memcpy(piece + LWS_PRE, response->rest, size);
    response->rest += size;
    response->left -= size;
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, STALL_MAX_S);
    lws_callback_on_writable(connection);
    const enum lws_write_protocol part = response->left ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL;
    return lws_write(connection, piece + LWS_PRE, size, part) < 0 ? -1 : 0;
}
