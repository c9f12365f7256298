#include "files/gltf.h"

#include <assert.h>
#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A vertex is a position, a normal and a colour, each an accessor of three floats. No two triangles
 * share one, because not every importer makes flat normals by itself. */
enum {
    ATTRIBUTE_COUNT = 3,
    ATTRIBUTE_BYTES = 3 * sizeof(float),
    VERTEX_BYTES = ATTRIBUTE_COUNT * ATTRIBUTE_BYTES,
};

/* The specification's numbers. */
enum { COMPONENT_FLOAT = 5126, TARGET_ARRAY_BUFFER = 34962 };
enum { GLB_VERSION = 2, GLB_HEADER_BYTES = 12, GLB_CHUNK_HEADER_BYTES = 8, GLB_ALIGNMENT = 4 };

_Static_assert(ATTRIBUTE_BYTES % 3 == 0, "attributes go into base64 one by one, with no padding");

/* What the JSON, which comes first, says of a mesh. */
struct outline {
    struct gltf_mesh mesh; /* without its triangles */
    float min[3], max[3];
    size_t offset_bytes;
};

struct document {
    const struct gltf_scene *scene;
    enum gltf_form form;
    struct outline *outlines;
    size_t buffer_bytes;
};

static size_t bytes_of(const struct gltf_mesh *mesh)
{
    return (size_t)mesh->triangle_count * 3 * VERTEX_BYTES;
}

static void find_bounds(struct outline *outline)
{
    const struct gltf_mesh *mesh = &outline->mesh;
    for (int axis = 0; axis < 3; axis++) {
        outline->min[axis] = INFINITY;
        outline->max[axis] = -INFINITY;
        for (int i = 0; i < 3 * mesh->triangle_count; i++) {
            const float value = mesh->triangles[i / 3].positions[i % 3][axis];
            outline->min[axis] = fminf(outline->min[axis], value);
            outline->max[axis] = fmaxf(outline->max[axis], value);
        }
    }
}

static bool outline_meshes(struct document *document, struct error *error)
{
    const struct gltf_scene *scene = document->scene;
    for (int i = 0; i < scene->mesh_count; i++) {
        struct outline *outline = &document->outlines[i];
        if (!scene->build_mesh(scene->context, i, &outline->mesh, error))
            return false;
        assert(outline->mesh.triangle_count > 0);
        find_bounds(outline);
        outline->mesh.triangles = NULL;
        outline->offset_bytes = document->buffer_bytes;
        document->buffer_bytes += bytes_of(&outline->mesh);
    }
    return true;
}

typedef void item_printer(FILE *file, const struct outline *outline, int index);

static void print_index(FILE *file, const struct outline *outline, int index)
{
    (void)outline;
    fprintf(file, "%d", index);
}

static void print_node(FILE *file, const struct outline *outline, int index)
{
    const double *translation = outline->mesh.translation;
    fprintf(file, "{\"name\":\"%s\",\"mesh\":%d,\"translation\":[%.12g,%.12g,%.12g]}",
            outline->mesh.name, index, translation[0], translation[1], translation[2]);
}

static void print_mesh(FILE *file, const struct outline *outline, int index)
{
    const int first = ATTRIBUTE_COUNT * index;
    fprintf(file,
            "{\"name\":\"%s\",\"primitives\":[{\"material\":0,"
            "\"attributes\":{\"POSITION\":%d,\"NORMAL\":%d,\"COLOR_0\":%d}}]}",
            outline->mesh.name, first, first + 1, first + 2);
}

static void print_accessors(FILE *file, const struct outline *outline, int index)
{
    const float *min = outline->min, *max = outline->max;
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        fprintf(file,
                "%s{\"bufferView\":%d,\"byteOffset\":%d,\"componentType\":%d,\"count\":%d,"
                "\"type\":\"VEC3\"",
                attribute ? "," : "", index, attribute * ATTRIBUTE_BYTES, COMPONENT_FLOAT,
                3 * outline->mesh.triangle_count);
        if (attribute == 0)
            fprintf(file, ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", min[0],
                    min[1], min[2], max[0], max[1], max[2]);
        fputc('}', file);
    }
}

static void print_buffer_view(FILE *file, const struct outline *outline, int index)
{
    (void)index;
    fprintf(file,
            "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%d,\"target\":%d}",
            outline->offset_bytes, bytes_of(&outline->mesh), VERTEX_BYTES, TARGET_ARRAY_BUFFER);
}

static void print_array(FILE *file, const struct document *document, const char *before,
                        item_printer *print)
{
    fprintf(file, "%s[", before);
    for (int i = 0; i < document->scene->mesh_count; i++) {
        fputs(i ? ",\n" : "\n", file);
        print(file, &document->outlines[i], i);
    }
    fputc(']', file);
}

/* All of it but the end of the buffer's object, where the two forms differ. */
static void print_json_start(FILE *file, const struct document *document)
{
    fputs("{\"asset\":{\"version\":\"2.0\",\"generator\":\"terrasong\"},\n"
          "\"materials\":[{\"name\":\"ground\","
          "\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":1}}],\n",
          file);
    print_array(file, document, "\"scene\":0,\"scenes\":[{\"nodes\":", print_index);
    print_array(file, document, "}],\n\"nodes\":", print_node);
    print_array(file, document, ",\n\"meshes\":", print_mesh);
    print_array(file, document, ",\n\"accessors\":", print_accessors);
    print_array(file, document, ",\n\"bufferViews\":", print_buffer_view);
    fprintf(file, ",\n\"buffers\":[{\"byteLength\":%zu", document->buffer_bytes);
}

static void write_base64(FILE *file, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    assert(size % 3 == 0);
    for (size_t i = 0; i < size; i += 3) {
        const int bits = bytes[i] << 16 | bytes[i + 1] << 8 | bytes[i + 2];
        for (int shift = 18; shift >= 0; shift -= 6)
            fputc(digits[bits >> shift & 63], file);
    }
}

static void write_attribute(FILE *file, enum gltf_form form, const float values[3])
{
    uint32_t words[3];
    uint8_t bytes[ATTRIBUTE_BYTES];
    memcpy(words, values, sizeof words);
    for (int i = 0; i < 3; i++)
        words[i] = htole32(words[i]);
    memcpy(bytes, words, sizeof bytes);
    if (form == GLTF_TEXT)
        write_base64(file, bytes, sizeof bytes);
    else
        fwrite(bytes, sizeof bytes, 1, file);
}

/* A triangle with no area faces up, since a normal must be of length 1. */
static void find_normal(const struct gltf_triangle *triangle, float normal[3])
{
    double u[3], v[3];
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = (double)triangle->positions[1][axis] - triangle->positions[0][axis];
        v[axis] = (double)triangle->positions[2][axis] - triangle->positions[0][axis];
    }
    double cross[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                       u[0] * v[1] - u[1] * v[0]};
    if (cross[0] == 0 && cross[1] == 0 && cross[2] == 0)
        cross[1] = 1;
    const double length = hypot(hypot(cross[0], cross[1]), cross[2]);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = (float)(cross[axis] / length);
}

/* glTF's vertex colours are linear. */
static float linear_of(float srgb)
{
    return (float)(srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4));
}

static void write_triangle(FILE *file, enum gltf_form form, const struct gltf_triangle *triangle)
{
    float normal[3];
    find_normal(triangle, normal);
    for (int corner = 0; corner < 3; corner++) {
        const float *srgb = triangle->colours[corner];
        const float colour[3] = {linear_of(srgb[0]), linear_of(srgb[1]), linear_of(srgb[2])};
        write_attribute(file, form, triangle->positions[corner]);
        write_attribute(file, form, normal);
        write_attribute(file, form, colour);
    }
}

static bool write_buffer(FILE *file, const struct document *document, struct error *error)
{
    const struct gltf_scene *scene = document->scene;
    for (int i = 0; i < scene->mesh_count && !ferror(file); i++) {
        struct gltf_mesh mesh;
        if (!scene->build_mesh(scene->context, i, &mesh, error))
            return false;
        assert(mesh.triangle_count == document->outlines[i].mesh.triangle_count);
        for (int triangle = 0; triangle < mesh.triangle_count; triangle++)
            write_triangle(file, document->form, &mesh.triangles[triangle]);
    }
    return true;
}

static bool write_text(FILE *file, const struct document *document, struct error *error)
{
    print_json_start(file, document);
    fputs(",\"uri\":\"data:application/octet-stream;base64,", file);
    if (!write_buffer(file, document, error))
        return false;
    fputs("\"}]}\n", file);
    return true;
}

static void write_word(FILE *file, size_t number)
{
    assert(number <= UINT32_MAX);
    const uint32_t word = htole32((uint32_t)number);
    fwrite(&word, sizeof word, 1, file);
}

static bool write_binary(FILE *file, const struct document *document, struct error *error)
{
    char *json = NULL;
    size_t json_bytes = 0;
    FILE *memory = open_memstream(&json, &json_bytes);
    if (!memory)
        return error_set(error, "out of memory");
    print_json_start(memory, document);
    fputs("}]}", memory);
    fprintf(memory, "%*s", (int)((GLB_ALIGNMENT - ftell(memory) % GLB_ALIGNMENT) % GLB_ALIGNMENT),
            "");
    const bool printed = !ferror(memory);
    if (fclose(memory) != 0 || !printed) {
        free(json);
        return error_set(error, "out of memory");
    }
    fputs("glTF", file);
    write_word(file, GLB_VERSION);
    write_word(file, GLB_HEADER_BYTES + GLB_CHUNK_HEADER_BYTES + json_bytes +
                         GLB_CHUNK_HEADER_BYTES + document->buffer_bytes);
    write_word(file, json_bytes);
    fputs("JSON", file);
    fwrite(json, json_bytes, 1, file);
    free(json);
    write_word(file, document->buffer_bytes);
    fwrite("BIN", sizeof "BIN", 1, file);
    return write_buffer(file, document, error);
}

bool gltf_write(const struct gltf_scene *scene, enum gltf_form form, FILE *file,
                struct error *error)
{
    assert(scene->mesh_count > 0);
    struct document document = {.scene = scene, .form = form};
    document.outlines = calloc((size_t)scene->mesh_count, sizeof *document.outlines);
    if (!document.outlines)
        return error_set(error, "out of memory");
    bool good = outline_meshes(&document, error);
    if (good && form == GLTF_TEXT)
        good = write_text(file, &document, error);
    else if (good)
        good = write_binary(file, &document, error);
    free(document.outlines);
    return good;
}
