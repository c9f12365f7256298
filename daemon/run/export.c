#include "run/export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/draft.h"
#include "base/numbers.h"
#include "files/gltf.h"
#include "files/height_map.h"
#include "terrain/chunk.h"

enum { MESH_CHUNKS_MAX = 1024 };

struct job {
    struct land land;
    struct chunk_area area;
    double size_m, peak_m;
    int resolution;
    FILE *file;
    long vertices_written;
    struct gltf_triangle *triangles; /* owned; of the chunk that was built last */
};

typedef void chunk_writer(struct job *job, const struct chunk *chunk);

struct format {
    const char *extension;
    enum { FORMAT_LINES, FORMAT_GLTF, FORMAT_HEIGHT_MAP } kind;
    const char *heading; /* this and the next are for lines */
    chunk_writer *write_chunk;
    enum gltf_form gltf;
    enum height_map_format height_map;
};

/* Other tools keep single-precision numbers, so places count from the area's own corner. OBJ is
 * right-handed, so z is negated; that also turns our triangles to face up. */
static void print_place(const struct job *job, const struct chunk *chunk, double x, double y,
                        double z, char between)
{
    fprintf(job->file, "%.4f%c%.4f%c%.4f",
            (chunk->points.column - job->area.column + x) * job->size_m, between, y * job->peak_m,
            between, (job->area.row - chunk->points.row - z) * job->size_m);
}

static void write_obj(struct job *job, const struct chunk *chunk)
{
    const struct points *points = &chunk->points;
    fprintf(job->file, "o chunk_%d_%d\n", points->column, points->row);
    for (int i = 0; i < points->count; i++) {
        const float *colour = job->land.biomes.list[chunk->cover[i]].colours[COLOUR_GROUND];
        fputs("v ", job->file);
        print_place(job, chunk, points->x[i], chunk->y[i], points->z[i], ' ');
        fprintf(job->file, " %.3f %.3f %.3f\n", colour[0], colour[1], colour[2]);
    }
    const long first = job->vertices_written + 1;
    for (int i = 0; i < chunk->triangles.count; i++) {
        const uint16_t *corners = chunk->triangles.corners[i];
        fprintf(job->file, "f %ld %ld %ld\n", first + corners[0], first + corners[1],
                first + corners[2]);
    }
    job->vertices_written += points->count;
}

static void write_plants(struct job *job, const struct chunk *chunk)
{
    for (int i = 0; i < chunk->plot_count; i++) {
        const struct plant *plant = &chunk->plants[i];
        if (!plant->present)
            continue;
        fprintf(job->file, "%s,", plant_rows[plant->kind].name);
        print_place(job, chunk, plant->x, plant->y, plant->z, ',');
        fprintf(job->file, ",%.2f,%s\n", plant->height_m, job->land.biomes.list[plant->biome].name);
    }
}

static const struct format formats[] = {
    {".obj", FORMAT_LINES,
     "# terrasong: metres, y up, -z ahead; a colour follows each vertex\ns off\n", write_obj},
    {".csv", FORMAT_LINES, "kind,x,y,z,height,biome\n", write_plants},
    {".glb", FORMAT_GLTF, .gltf = GLTF_BINARY},
    {".gltf", FORMAT_GLTF, .gltf = GLTF_TEXT},
    {".png", FORMAT_HEIGHT_MAP, .height_map = HEIGHT_MAP_PNG},
    {".pgm", FORMAT_HEIGHT_MAP, .height_map = HEIGHT_MAP_PGM},
    {".r16", FORMAT_HEIGHT_MAP, .height_map = HEIGHT_MAP_RAW},
    {".raw", FORMAT_HEIGHT_MAP, .height_map = HEIGHT_MAP_RAW},
};

static const struct format *find_format(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

static bool span_is_in_world(int first, int count)
{
    return first >= -CHUNK_INDEX_MAX && (long long)first + count - 1 <= CHUNK_INDEX_MAX;
}

static bool check_area(const struct job *job, const struct format *format, struct error *error)
{
    const struct chunk_area area = job->area;
    if (area.columns < 1 || area.rows < 1)
        return error_set(error, "%d by %d chunks is no area; give at least 1 column and 1 row",
                         area.columns, area.rows);
    if (!span_is_in_world(area.column, area.columns) || !span_is_in_world(area.row, area.rows))
        return error_set(error,
                         "chunks %d,%d,%d,%d pass the edge of the world; keep columns and rows "
                         "within %d of 0",
                         area.column, area.row, area.columns, area.rows, CHUNK_INDEX_MAX);
    if (format->kind != FORMAT_HEIGHT_MAP && (long long)area.columns * area.rows > MESH_CHUNKS_MAX)
        return error_set(error, "%d by %d chunks is too many; export at most %d at a time",
                         area.columns, area.rows, MESH_CHUNKS_MAX);
    const long long side = (long long)MAX(area.columns, area.rows) * job->resolution + 1;
    if (format->kind == FORMAT_HEIGHT_MAP && side > HEIGHT_MAP_SIDE_MAX)
        return error_set(error,
                         "%d by %d chunks make a height map of %lld pixels a side, and the most "
                         "is %d; export fewer, or lower /export/resolution from %d",
                         area.columns, area.rows, side, HEIGHT_MAP_SIDE_MAX, job->resolution);
    return true;
}

static bool write_chunks(struct job *job, const struct format *format, struct error *error)
{
    const struct chunk_area area = job->area;
    fputs(format->heading, job->file);
    for (int i = 0; i < area.columns * area.rows && !ferror(job->file); i++) {
        struct chunk chunk;
        if (!chunk_build(&chunk, &job->land, area.column + i % area.columns,
                         area.row + i / area.columns, error))
            return false;
        format->write_chunk(job, &chunk);
    }
    return true;
}

/* In the axes of the OBJ. A vertex counts from its own chunk's corner, and a node places that. */
static bool build_gltf_mesh(void *context, int index, struct gltf_mesh *mesh, struct error *error)
{
    struct job *job = context;
    const int across = index % job->area.columns, ahead = index / job->area.columns;
    struct chunk chunk;
    if (!chunk_build(&chunk, &job->land, job->area.column + across, job->area.row + ahead, error))
        return false;
    free(job->triangles);
    job->triangles = calloc((size_t)chunk.triangles.count, sizeof *job->triangles);
    if (!job->triangles)
        return error_set(error, "out of memory");
    for (int i = 0; i < chunk.triangles.count; i++)
        for (int corner = 0; corner < 3; corner++) {
            const int vertex = chunk.triangles.corners[i][corner];
            const struct biome *biome = &job->land.biomes.list[chunk.cover[vertex]];
            float *position = job->triangles[i].positions[corner];
            position[0] = (float)(chunk.points.x[vertex] * job->size_m);
            position[1] = (float)(chunk.y[vertex] * job->peak_m);
            position[2] = (float)(-chunk.points.z[vertex] * job->size_m);
            memcpy(job->triangles[i].colours[corner], biome->colours[COLOUR_GROUND],
                   sizeof biome->colours[COLOUR_GROUND]);
        }
    *mesh = (struct gltf_mesh){.translation = {across * job->size_m, 0, -ahead * job->size_m},
                               .triangle_count = chunk.triangles.count,
                               .triangles = job->triangles};
    snprintf(mesh->name, sizeof mesh->name, "chunk_%d_%d", chunk.points.column, chunk.points.row);
    return true;
}

static bool write_gltf(struct job *job, enum gltf_form form, struct error *error)
{
    const struct gltf_scene scene = {.mesh_count = job->area.columns * job->area.rows,
                                     .build_mesh = build_gltf_mesh,
                                     .context = job};
    const bool good = gltf_write(&scene, form, job->file, error);
    free(job->triangles);
    job->triangles = NULL;
    return good;
}

/* Like a map: x runs right, and z up the picture. */
static void sample_row(const struct height_map *map, int row, float *heights)
{
    const struct job *job = map->context;
    const double z = job->area.row + (double)(map->rows - 1 - row) / job->resolution;
    chunk_sample_line(&job->land, job->area.column, z, job->resolution, map->width, heights);
}

static bool write_height_map(const struct job *job, enum height_map_format format,
                             struct error *error)
{
    const struct height_map map = {.width = job->area.columns * job->resolution + 1,
                                   .rows = job->area.rows * job->resolution + 1,
                                   .sample_row = sample_row,
                                   .context = job};
    return height_map_write(&map, format, job->file) ||
           error_set(error, "cannot write it: %s", strerror(errno));
}

static bool write_format(struct job *job, const struct format *format, struct error *error)
{
    if (format->kind == FORMAT_LINES)
        return write_chunks(job, format, error);
    if (format->kind == FORMAT_GLTF)
        return write_gltf(job, format->gltf, error);
    return write_height_map(job, format->height_map, error);
}

/* A failure leaves an earlier file of that name as it was. */
static bool write_file(struct job *job, const struct format *format, const char *path,
                       struct error *error)
{
    struct draft draft;
    if (!draft_open(&draft, path))
        return error_set(error, "cannot write it: %s", strerror(errno));
    job->file = draft.out;
    if (!write_format(job, format, error)) {
        draft_discard(&draft);
        return false;
    }
    return draft_commit(&draft, DRAFT_CACHED) ||
           error_set(error, "cannot write it: %s", strerror(errno));
}

bool export_run(const struct settings *settings, const char *path, struct chunk_area area,
                struct error *error)
{
    const struct format *format = find_format(path);
    if (!format)
        return error_set(error,
                         "%s: unknown format; end the name in .glb, .gltf or .obj for a mesh, "
                         ".png, .pgm, .r16 or .raw for a height map, or .csv for plants",
                         path);
    struct job job = {
        .area = area,
        .size_m = settings_number(settings, PARAM_TERRAIN_SIZE),
        .peak_m = settings_number(settings, PARAM_TERRAIN_PEAK),
        .resolution = settings_integer(settings, PARAM_EXPORT_RESOLUTION),
    };
    land_init(&job.land, settings);
    return (check_area(&job, format, error) && write_file(&job, format, path, error)) ||
           error_locate(error, "%s", path);
}
