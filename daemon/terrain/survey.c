#include "terrain/survey.h"

#include "base/numbers.h"
#include "schema/sent.h"
#include "terrain/chunk.h"
#include "terrain/facet.h"

enum {
    /* Numbers in a message's list. At five bytes each, the header and a target's prefix still fit
     * in the datagram. */
    LIST_MAX = 210,
    GRID_SAMPLES_DEFAULT = 33,
};

/* Writes the messages about one chunk. */
struct writer {
    const struct survey *survey;
    int column, row;
    message_sink *sink;
    void *context;
    struct message message;
};

static struct message *begin(struct writer *writer, enum sent_id sent)
{
    message_init(&writer->message, sent_rows[sent].address);
    message_add_integer(&writer->message, writer->survey->epoch);
    message_add_integer(&writer->message, writer->column);
    message_add_integer(&writer->message, writer->row);
    return &writer->message;
}

static void finish(struct writer *writer)
{
    writer->sink(writer->context, &writer->message);
}

static void write_biome(struct writer *writer, int index)
{
    const struct biome *biome = &writer->survey->land.biomes.list[index];
    struct message *message = begin(writer, SENT_MESH_BIOME);
    message_add_integer(message, index);
    message_add_text(message, biome->name);
    for (int colour = 0; colour < BIOME_COLOURS; colour++)
        for (int channel = 0; channel < 3; channel++)
            message_add_float(message, biome->colours[colour][channel]);
    finish(writer);
}

static void write_head(struct writer *writer, const struct chunk *chunk)
{
    unsigned biomes_used = 0;
    int plants = 0;
    for (int i = 0; i < chunk->points.count; i++)
        biomes_used |= 1U << chunk->cover[i];
    for (int i = 0; i < chunk->plot_count; i++) {
        biomes_used |= (unsigned)chunk->plants[i].present << chunk->plants[i].biome;
        plants += chunk->plants[i].present;
    }
    struct message *message = begin(writer, SENT_MESH_CHUNK);
    message_add_integer(message, chunk->points.count);
    message_add_integer(message, chunk->triangles.count);
    message_add_integer(message, plants);
    message_add_integer(message, __builtin_popcount(biomes_used));
    message_add_float(message, writer->survey->land.ground.sea_level);
    finish(writer);
    for (int index = 0; index < BIOMES_MAX; index++)
        if (biomes_used >> index & 1)
            write_biome(writer, index);
}

static void add_vertex(struct message *message, const struct chunk *chunk, int index)
{
    message_add_float(message, chunk->points.x[index]);
    message_add_float(message, chunk->y[index]);
    message_add_float(message, chunk->points.z[index]);
}

static void add_triangle(struct message *message, const struct chunk *chunk, int index)
{
    for (int corner = 0; corner < 3; corner++)
        message_add_integer(message, chunk->triangles.corners[index][corner]);
}

static void add_cover(struct message *message, const struct chunk *chunk, int index)
{
    message_add_integer(message, chunk->cover[index]);
}

typedef void item_adder(struct message *message, const struct chunk *chunk, int index);

static void write_list(struct writer *writer, const struct chunk *chunk, enum sent_id sent,
                       item_adder *add, int numbers_each, int count)
{
    const int per_message = LIST_MAX / numbers_each;
    for (int first = 0; first < count; first += per_message) {
        struct message *message = begin(writer, sent);
        message_add_integer(message, first);
        for (int index = first; index < MIN(first + per_message, count); index++)
            add(message, chunk, index);
        finish(writer);
    }
}

/* `written` counts the chunk's plants of all kinds. */
static void write_plants(struct writer *writer, const struct chunk *chunk, int kind, int *written)
{
    const int per_message = LIST_MAX / 5 - 1;
    struct message *message = &writer->message;
    int held = 0;
    for (int i = 0; i < chunk->plot_count; i++) {
        const struct plant *plant = &chunk->plants[i];
        if (!(plant->present & (plant->kind == kind)))
            continue;
        if (held == 0) {
            message_add_integer(begin(writer, SENT_MESH_PLANTS), *written);
            message_add_text(message, plant_rows[kind].name);
            message_add_integer(message, kind);
        }
        message_add_float(message, (float)plant->x);
        message_add_float(message, plant->y);
        message_add_float(message, (float)plant->z);
        message_add_float(message, plant->height_m);
        message_add_integer(message, plant->biome);
        ++*written;
        held = (held + 1) % per_message;
        if (held == 0)
            finish(writer);
    }
    if (held > 0)
        finish(writer);
}

bool survey_chunk(const struct survey *survey, int column, int row, message_sink *sink,
                  void *context, struct error *error)
{
    struct chunk chunk;
    if (!chunk_build(&chunk, &survey->land, column, row, error))
        return false;
    struct writer writer = {
        .survey = survey, .column = column, .row = row, .sink = sink, .context = context};
    write_head(&writer, &chunk);
    write_list(&writer, &chunk, SENT_MESH_VERTICES, add_vertex, 3, chunk.points.count);
    write_list(&writer, &chunk, SENT_MESH_TRIANGLES, add_triangle, 3, chunk.triangles.count);
    write_list(&writer, &chunk, SENT_MESH_COVER, add_cover, 1, chunk.points.count);
    for (int kind = 0, written = 0; kind < PLANT_KIND_COUNT; kind++)
        write_plants(&writer, &chunk, kind, &written);
    return true;
}

static void write_grid(struct writer *writer, int samples)
{
    float heights[LIST_MAX];
    for (int sample_row = 0; sample_row < samples; sample_row++) {
        chunk_sample_line(&writer->survey->land, writer->column,
                          writer->row + (double)sample_row / (samples - 1), samples - 1, samples,
                          heights);
        struct message *message = begin(writer, SENT_MESH_GRID);
        message_add_integer(message, samples);
        message_add_integer(message, sample_row);
        for (int i = 0; i < samples; i++)
            message_add_float(message, heights[i]);
        finish(writer);
    }
}

struct probe {
    float y;
    const char *biome;
};

/* The mesh at x and z within the writer's chunk. */
static struct probe probe_mesh(const struct writer *writer, double x, double z)
{
    const struct land *land = &writer->survey->land;
    struct points points;
    struct probe probe;
    uint8_t biome;
    points_scatter(&points, land, writer->column, writer->row);
    const struct facet facet = facet_find(land, &points, x, z);
    facet_height(&facet, x, z, &probe.y);
    biomes_find(&land->biomes, &(struct places){1, {writer->column + x}, {writer->row + z}},
                &probe.y, &biome);
    probe.biome = land->biomes.list[biome].name;
    return probe;
}

static void write_point(struct writer *writer, double x, double z)
{
    const struct probe probe = probe_mesh(writer, x, z);
    struct message *message = begin(writer, SENT_MESH_POINT);
    message_add_float(message, (float)x);
    message_add_float(message, probe.y);
    message_add_float(message, (float)z);
    message_add_text(message, probe.biome);
    finish(writer);
}

static void write_ground(struct writer *writer, double x_m, double z_m)
{
    const struct survey *survey = writer->survey;
    const double x = survey->x + x_m / survey->size_m, z = survey->z + z_m / survey->size_m;
    writer->column = survey->column + (int)floor(x);
    writer->row = survey->row + (int)floor(z);
    const struct probe probe = probe_mesh(writer, x - floor(x), z - floor(z));
    const float altitude_m = probe.y * survey->peak_m * survey->height;
    struct message *message = &writer->message;
    message_init(message, sent_rows[SENT_TERRAIN_GROUND].address);
    message_add_float(message, (float)x_m);
    message_add_float(message, altitude_m - survey->altitude_m);
    message_add_float(message, (float)z_m);
    message_add_float(message, altitude_m);
    message_add_text(message, probe.biome);
    finish(writer);
}

bool survey_answer(const struct survey *survey, const struct command *command, message_sink *sink,
                   void *context, struct error *error)
{
    const double *numbers = command->numbers;
    struct writer writer = {.survey = survey,
                            .column = (int)numbers[0],
                            .row = (int)numbers[1],
                            .sink = sink,
                            .context = context};
    switch (command->id) {
    case COMMAND_MESH_GET:
        return survey_chunk(survey, writer.column, writer.row, sink, context, error);
    case COMMAND_MESH_GET_GRID:
        write_grid(&writer, command->given > 2 ? (int)numbers[2] : GRID_SAMPLES_DEFAULT);
        return true;
    case COMMAND_MESH_GET_POINT:
        write_point(&writer, numbers[2], numbers[3]);
        return true;
    case COMMAND_TERRAIN_GET_GROUND:
        write_ground(&writer, numbers[0], numbers[1]);
        return true;
    default:
        return error_set(error, "that is not a question about the land");
    }
}
