#include "send/mesh_sender.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"

static void build(struct job *job)
{
    struct chunks *chunks = (struct chunks *)job;
    struct kept_chunk *built = &chunks->built;
    struct problem problem;
    if (!survey_chunk(&chunks->built_survey, built->key.column, built->key.row, batch_add,
                      &built->batch, &problem))
        notice(NOTICE_WARNING, "chunk %d, %d is left out: %s", built->key.column, built->key.row,
               problem.text);
}

static int grid_index(int coordinate)
{
    return (int)((unsigned)coordinate % CHUNK_GRID);
}

static struct kept_chunk *place_of(struct chunks *chunks, struct chunk_key key)
{
    return &chunks->kept[grid_index(key.row)][grid_index(key.column)];
}

static void keep(struct job *job)
{
    struct chunks *chunks = (struct chunks *)job;
    struct kept_chunk *place = place_of(chunks, chunks->built.key);
    batch_clear(&place->batch);
    *place = chunks->built;
    chunks->building = false;
}

void chunks_init(struct chunks *chunks, struct worker *worker, const struct settings *settings)
{
    chunks->job = (struct job){build, keep};
    chunks->worker = worker;
    chunks->survey.epoch = 1;
    chunks->revision = 1;
    chunks->land_stale = true;
    land_init(&chunks->survey.land, settings);
}

void chunks_clear(struct chunks *chunks)
{
    for (int row = 0; row < CHUNK_GRID; row++)
        for (int column = 0; column < CHUNK_GRID; column++)
            batch_clear(&chunks->kept[row][column].batch);
}

void chunks_note(struct chunks *chunks, const struct event *event)
{
    struct survey *survey = &chunks->survey;
    if (event->sent == SENT_TERRAIN_HEIGHT)
        survey->height = event->numbers[0];
    if (event->sent != SENT_TERRAIN_POSITION)
        return;
    const int column = (int)event->numbers[0], row = (int)event->numbers[1];
    chunks->revision += column != survey->column || row != survey->row;
    chunks->knows_camera = true;
    survey->column = column;
    survey->row = row;
    survey->x = event->numbers[2];
    survey->z = event->numbers[3];
    survey->altitude_m = event->numbers[4];
}

const struct survey *chunks_survey(struct chunks *chunks, const struct settings *settings)
{
    struct survey *survey = &chunks->survey;
    if (!chunks->land_stale)
        return survey;
    struct land land;
    land_init(&land, settings);
    const bool new_epoch = !land_same(&land, &survey->land);
    if (new_epoch) {
        survey->epoch = survey->epoch % (COUNTER_WRAP - 1) + 1;
        chunks->knows_camera = false; /* A new land has its valley, and so the camera, elsewhere. */
    }
    chunks->revision += new_epoch || chunks->view != settings_integer(settings, PARAM_MESH_VIEW);
    chunks->view = settings_integer(settings, PARAM_MESH_VIEW);
    chunks->land_stale = false;
    survey->land = land;
    survey->size_m = settings_number(settings, PARAM_TERRAIN_SIZE);
    survey->peak_m = settings_number(settings, PARAM_TERRAIN_PEAK);
    return survey;
}

static bool same_chunk(struct chunk_key a, struct chunk_key b)
{
    return a.epoch == b.epoch && a.column == b.column && a.row == b.row;
}

/* A client keeps a chunk until it is more than one beyond the view, and so do we. */
static bool is_kept(const struct chunks *chunks, struct chunk_key key)
{
    const struct survey *survey = &chunks->survey;
    return key.epoch == survey->epoch && abs(key.column - survey->column) <= chunks->view + 1 &&
           abs(key.row - survey->row) <= chunks->view + 1;
}

static void forget_distant(struct chunks *chunks, struct post *post)
{
    for (int row = 0; row < CHUNK_GRID; row++)
        for (int column = 0; column < CHUNK_GRID; column++) {
            struct kept_chunk *kept = &chunks->kept[row][column];
            if (!is_kept(chunks, kept->key)) {
                batch_clear(&kept->batch);
                kept->key.epoch = 0;
            }
            for (int i = 0; i < post->count; i++) {
                struct chunk_key *sent = &post->outlets[i]->mesh.sent[row][column];
                if (post->outlets[i]->takes_mesh && !is_kept(chunks, *sent))
                    sent->epoch = 0;
            }
        }
}

/* Epoch 0 if the outlet has them all. Of two as near, the one further along the flight comes first.
 */
static struct chunk_key nearest_unsent(const struct chunks *chunks, const struct outlet *outlet)
{
    const struct survey *survey = &chunks->survey;
    struct chunk_key nearest = {0};
    int least = INT32_MAX;
    for (int ahead = chunks->view; ahead >= -chunks->view; ahead--)
        for (int across = -chunks->view; across <= chunks->view; across++) {
            const struct chunk_key key = {survey->epoch, survey->column + across,
                                          survey->row + ahead};
            const int distance = across * across + ahead * ahead;
            if (distance < least &&
                !same_chunk(key, outlet->mesh.sent[grid_index(key.row)][grid_index(key.column)])) {
                nearest = key;
                least = distance;
            }
        }
    return nearest;
}

static void request(struct chunks *chunks, struct chunk_key key)
{
    if (chunks->building)
        return;
    chunks->built_survey = chunks->survey;
    chunks->built = (struct kept_chunk){key};
    chunks->building = worker_submit(chunks->worker, &chunks->job);
}

/* True if the outlet's pace stopped it. */
static bool send_rest(const struct batch *batch, struct post *post, struct outlet *outlet)
{
    for (int *next = &outlet->mesh.next_packet; *next < batch->count; ++*next) {
        const struct packet *packet = &batch->packets[*next];
        if (!filter_passes(&outlet->filter, (const char *)packet->bytes))
            continue;
        if (outlet != post->log && !post_may_trickle(post, &outlet->pace))
            return true;
        outlet_send_packet(outlet, packet, post_seconds(post));
    }
    return false;
}

static bool send_to(struct chunks *chunks, struct post *post, struct outlet *outlet)
{
    struct chunk_key *key = &outlet->mesh.sending;
    while (outlet->mesh.settled_revision != chunks->revision) {
        if (!is_kept(chunks, *key)) {
            *key = nearest_unsent(chunks, outlet);
            outlet->mesh.next_packet = 0;
        }
        const struct kept_chunk *kept = place_of(chunks, *key);
        if (!key->epoch) {
            outlet->mesh.settled_revision = chunks->revision;
        } else if (!same_chunk(kept->key, *key)) {
            request(chunks, *key);
            return false;
        } else if (send_rest(&kept->batch, post, outlet)) {
            return true;
        } else {
            outlet->mesh.sent[grid_index(key->row)][grid_index(key->column)] = *key;
            key->epoch = 0;
        }
    }
    return false;
}

bool chunks_send(struct chunks *chunks, struct post *post)
{
    bool more = false;
    for (int i = 0; i < post->count; i++) {
        struct outlet *outlet = post->outlets[i];
        if (!outlet->takes_mesh || outlet->opening.owed)
            continue;
        chunks_survey(chunks, post->settings);
        if (!chunks->knows_camera)
            break;
        if (chunks->tidy_revision != chunks->revision)
            forget_distant(chunks, post);
        chunks->tidy_revision = chunks->revision;
        more |= send_to(chunks, post, outlet);
    }
    return more;
}
