#include "send/mesh_sender.h"

#include <assert.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"

static void build(struct job *job)
{
    struct mesh_sender *mesh_sender = (struct mesh_sender *)job;
    struct kept_chunk *built = &mesh_sender->built;
    struct error error;
    if (!survey_chunk(&mesh_sender->built_survey, built->key.column, built->key.row,
                      packet_list_add, &built->packet_list, &error))
        log_print(LOG_LEVEL_WARNING, "chunk %d, %d is left out: %s", built->key.column,
                  built->key.row, error.text);
}

static int grid_index(int coordinate)
{
    return (int)((unsigned)coordinate % CHUNK_GRID);
}

static struct kept_chunk *cell_of(struct mesh_sender *mesh_sender, struct chunk_key key)
{
    return &mesh_sender->kept[grid_index(key.row)][grid_index(key.column)];
}

static void keep(struct job *job)
{
    struct mesh_sender *mesh_sender = (struct mesh_sender *)job;
    struct kept_chunk *cell = cell_of(mesh_sender, mesh_sender->built.key);
    packet_list_clear(&cell->packet_list);
    *cell = mesh_sender->built;
    mesh_sender->building = false;
}

void mesh_sender_init(struct mesh_sender *mesh_sender, struct worker *worker,
                      const struct settings *settings)
{
    mesh_sender->job = (struct job){build, keep};
    mesh_sender->worker = worker;
    mesh_sender->survey.epoch = 1;
    mesh_sender->revision = 1;
    mesh_sender->land_stale = true;
    land_init(&mesh_sender->survey.land, settings);
}

void mesh_sender_clear(struct mesh_sender *mesh_sender)
{
    for (int row = 0; row < CHUNK_GRID; row++)
        for (int column = 0; column < CHUNK_GRID; column++)
            packet_list_clear(&mesh_sender->kept[row][column].packet_list);
}

void mesh_sender_note(struct mesh_sender *mesh_sender, const struct event *event)
{
    struct survey *survey = &mesh_sender->survey;
    if (event->sent == SENT_TERRAIN_HEIGHT)
        survey->height = event->numbers[0];
    if (event->sent != SENT_TERRAIN_POSITION)
        return;
    const int column = (int)event->numbers[0], row = (int)event->numbers[1];
    if (column != survey->column || row != survey->row)
        mesh_sender->revision++;
    mesh_sender->knows_camera = true;
    survey->column = column;
    survey->row = row;
    survey->x = event->numbers[2];
    survey->z = event->numbers[3];
    survey->altitude_m = event->numbers[4];
}

static void renew_land(struct mesh_sender *mesh_sender, const struct settings *settings)
{
    struct survey *survey = &mesh_sender->survey;
    struct land land;
    land_init(&land, settings);
    if (!land_same(&land, &survey->land)) {
        survey->epoch = survey->epoch % (COUNTER_WRAP - 1) + 1;
        mesh_sender->revision++;
        /* A new land has its valley, and so the camera, elsewhere. */
        mesh_sender->knows_camera = false;
    }
    survey->land = land;
    mesh_sender->land_stale = false;
}

const struct survey *mesh_sender_survey(struct mesh_sender *mesh_sender,
                                        const struct settings *settings)
{
    struct survey *survey = &mesh_sender->survey;
    if (mesh_sender->land_stale)
        renew_land(mesh_sender, settings);
    survey->size_m = settings_number(settings, PARAM_TERRAIN_SIZE);
    survey->peak_m = settings_number(settings, PARAM_TERRAIN_PEAK);
    return survey;
}

static bool same_chunk(struct chunk_key a, struct chunk_key b)
{
    return a.epoch == b.epoch && a.column == b.column && a.row == b.row;
}

/* A client keeps a chunk until it is more than one beyond the view, and so do we. */
static bool is_kept(const struct mesh_sender *mesh_sender, struct chunk_key key, int view)
{
    const struct survey *survey = &mesh_sender->survey;
    return key.epoch == survey->epoch && abs(key.column - survey->column) <= view + 1 &&
           abs(key.row - survey->row) <= view + 1;
}

static void note_views(struct mesh_sender *mesh_sender, struct router *router)
{
    const int usual = settings_integer(router->settings, PARAM_MESH_VIEW);
    mesh_sender->widest_view = usual;
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        if (!destination->takes_mesh)
            continue;
        const int view = destination->mesh_choices.view ? destination->mesh_choices.view : usual;
        assert(2 * (view + 1) + 1 <= CHUNK_GRID);
        if (destination->mesh.view != view)
            mesh_sender->revision++;
        destination->mesh.view = view;
        mesh_sender->widest_view = MAX(mesh_sender->widest_view, view);
    }
}

static void forget_distant(struct mesh_sender *mesh_sender, struct router *router)
{
    for (int row = 0; row < CHUNK_GRID; row++)
        for (int column = 0; column < CHUNK_GRID; column++) {
            struct kept_chunk *kept = &mesh_sender->kept[row][column];
            if (!is_kept(mesh_sender, kept->key, mesh_sender->widest_view)) {
                packet_list_clear(&kept->packet_list);
                kept->key.epoch = 0;
            }
            for (int i = 0; i < router->count; i++) {
                struct destination *destination = router->destinations[i];
                struct chunk_key *sent = &destination->mesh.sent[row][column];
                if (destination->takes_mesh && !is_kept(mesh_sender, *sent, destination->mesh.view))
                    sent->epoch = 0;
            }
        }
}

/* Epoch 0 if the destination has them all. Of two as near, the one further along the flight comes
 * first.
 */
static struct chunk_key nearest_unsent(const struct mesh_sender *mesh_sender,
                                       const struct destination *destination)
{
    const struct survey *survey = &mesh_sender->survey;
    struct chunk_key nearest = {0};
    int least = INT32_MAX;
    const int view = destination->mesh.view;
    for (int ahead = view; ahead >= -view; ahead--)
        for (int across = -view; across <= view; across++) {
            const struct chunk_key key = {survey->epoch, survey->column + across,
                                          survey->row + ahead};
            const int distance = across * across + ahead * ahead;
            if (distance < least &&
                !same_chunk(key,
                            destination->mesh.sent[grid_index(key.row)][grid_index(key.column)])) {
                nearest = key;
                least = distance;
            }
        }
    return nearest;
}

static void request(struct mesh_sender *mesh_sender, struct chunk_key key)
{
    if (mesh_sender->building)
        return;
    mesh_sender->built_survey = mesh_sender->survey;
    mesh_sender->built = (struct kept_chunk){key};
    mesh_sender->building = worker_submit(mesh_sender->worker, &mesh_sender->job);
}

/* True if the destination's pace stopped it. */
static bool send_rest(const struct packet_list *packet_list, struct router *router,
                      struct destination *destination)
{
    for (int *next = &destination->mesh.next_packet; *next < packet_list->count; ++*next) {
        const struct packet *packet = &packet_list->packets[*next];
        if (!filter_passes(&destination->filter, (const char *)packet->bytes) ||
            !mesh_choices_take(&destination->mesh_choices, packet))
            continue;
        if (destination != router->log &&
            !router_may_trickle(router, &destination->pace, destination->mesh_choices.rate_hz))
            return true;
        destination_send_packet(destination, packet, server_time_s(router->time));
    }
    return false;
}

static bool send_to(struct mesh_sender *mesh_sender, struct router *router,
                    struct destination *destination)
{
    struct chunk_key *key = &destination->mesh.sending;
    while (destination->mesh.settled_revision != mesh_sender->revision) {
        if (!is_kept(mesh_sender, *key, destination->mesh.view)) {
            *key = nearest_unsent(mesh_sender, destination);
            destination->mesh.next_packet = 0;
        }
        const struct kept_chunk *kept = cell_of(mesh_sender, *key);
        if (!key->epoch) {
            destination->mesh.settled_revision = mesh_sender->revision;
        } else if (!same_chunk(kept->key, *key)) {
            request(mesh_sender, *key);
            return false;
        } else if (send_rest(&kept->packet_list, router, destination)) {
            return true;
        } else {
            destination->mesh.sent[grid_index(key->row)][grid_index(key->column)] = *key;
            key->epoch = 0;
        }
    }
    return false;
}

bool mesh_sender_send(struct mesh_sender *mesh_sender, struct router *router)
{
    bool more = false;
    note_views(mesh_sender, router);
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        if (!destination->takes_mesh || destination->initial_sync.owed)
            continue;
        mesh_sender_survey(mesh_sender, router->settings);
        if (!mesh_sender->knows_camera)
            break;
        if (mesh_sender->tidy_revision != mesh_sender->revision)
            forget_distant(mesh_sender, router);
        mesh_sender->tidy_revision = mesh_sender->revision;
        more |= send_to(mesh_sender, router, destination);
    }
    return more;
}
