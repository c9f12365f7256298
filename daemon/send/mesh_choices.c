#include "send/mesh_choices.h"

#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

#define PARTS_REMEDY "give all, or some of vertices, triangles, biome, cover and plants"

/* A part is named by the last word of its address. /mesh/chunk is none, as it is always sent. */
static const enum sent_id parts[] = {SENT_MESH_VERTICES, SENT_MESH_TRIANGLES, SENT_MESH_BIOME,
                                     SENT_MESH_COVER, SENT_MESH_PLANTS};

static bool is_word(const char *word, size_t length, const char *wanted)
{
    return strlen(wanted) == length && strncasecmp(word, wanted, length) == 0;
}

/* A bit for each part that the word names. */
static unsigned parts_named(const char *word, size_t length)
{
    unsigned named = 0;
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (is_word(word, length, "all") ||
            is_word(word, length, strrchr(sent_rows[parts[i]].address, '/') + 1))
            named |= 1U << i;
    return named;
}

bool mesh_choices_read_parts(struct mesh_choices *choices, const char *names, struct error *error)
{
    unsigned chosen = 0;
    const char *word;
    for (size_t length; (length = list_next(&names, ", \t", &word));) {
        const unsigned named = parts_named(word, length);
        if (!named)
            return error_set(error, "a chunk has no part \"%.*s\"; " PARTS_REMEDY,
                             (int)MIN(length, 40), word);
        chosen |= named;
    }
    if (!chosen)
        return error_set(error, "no part is named; " PARTS_REMEDY);
    choices->parts_left_out = parts_named("all", strlen("all")) & ~chosen;
    return true;
}

bool mesh_choices_take(const struct mesh_choices *choices, const struct packet *packet)
{
    for (int i = 0; i < COUNT_OF(parts); i++)
        if ((choices->parts_left_out >> i & 1) &&
            strcmp((const char *)packet->bytes, sent_rows[parts[i]].address) == 0)
            return false;
    return true;
}
