#include "cli/landscape.h"

#include <assert.h>

#include "base/numbers.h"

enum { PROFILE_POINTS = 32, GRADIENT_COLOURS = 8, EIGHTHS = 8 };

_Static_assert((int)PROFILE_POINTS <= STREAM_VALUES_MAX &&
                   3 * GRADIENT_COLOURS <= STREAM_VALUES_MAX,
               "the world state keeps the whole profile and gradient");

/* The tangents of half the view across, and of all of it from the bottom edge to the top. */
#define VIEW_HALF_WIDTH 1.0f
#define VIEW_HEIGHT 0.9f
#define HORIZON_SHARE 0.4f
/* A sphere that spans this tangent is drawn large. */
#define NEAR_SPHERE_SIZE 0.025f
/* The ground is drawn taller than life, since the profile seldom comes near 1. */
#define RELIEF 1.25f
/* A little darker than life, it stands out against a sky of the same hue. */
#define GROUND_SHADE 0.8f

/* Reads between the items of a list, each `stride` numbers long, from 0 to 1. */
static float sample(const float *list, int items, int stride, float share)
{
    assert(items >= 2);
    const float position = CLAMP(share, 0.0f, 1.0f) * (float)(items - 1);
    const int index = MIN((int)position, items - 2);
    return lerp(list[index * stride], list[(index + 1) * stride], position - (float)index);
}

static style sky_style(const struct world_state *world, float height)
{
    float rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = lerp(world->streams[SENT_PALETTE_HORIZON][i], world->streams[SENT_PALETTE_SKY][i],
                      height);
    return style_of_colour(rgb);
}

static style ground_style(const struct world_state *world, float height)
{
    /* Half the light only, so that the land still shows at night. */
    float rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = sample(world->streams[SENT_PALETTE_GRADIENT] + i, GRADIENT_COLOURS, 3, height) *
                 lerp(world->streams[SENT_PALETTE_LIGHT][i], 1, 0.5f) * GROUND_SHADE;
    return style_of_colour(rgb);
}

static void draw_row(const struct dashboard *dashboard, int row, int level, int rows)
{
    struct screen *screen = dashboard->screen;
    const struct world_state *world = dashboard->world;
    const float height = ((float)level + 0.5f) / (float)rows;
    const float scale = MAX(world->streams[SENT_TERRAIN_HEIGHT][0], 0.1f);
    const style sky = sky_style(world, height),
                ground = ground_style(world, height / RELIEF / scale);
    for (int column = 0; column < screen->columns; column++) {
        const float land = RELIEF * sample(world->streams[SENT_TERRAIN_PROFILE], PROFILE_POINTS, 1,
                                           ((float)column + 0.5f) / (float)screen->columns);
        const int top = 2 + (int)(CLAMP(land, 0.0f, 1.0f) * (float)(rows * EIGHTHS - 2));
        const int filled = CLAMP(top - level * EIGHTHS, 0, EIGHTHS);
        screen_put(screen, column, row,
                   (struct cell){filled ? L'▁' + (uint32_t)filled - 1 : ' ', ground,
                                 filled == EIGHTHS ? ground : sky});
    }
}

static void draw_sphere(const struct dashboard *dashboard, const struct seen_sphere *sphere,
                        int top, int rows)
{
    struct screen *screen = dashboard->screen;
    const float age = (float)(dashboard->now_s - sphere->start_s);
    float position[3];
    for (int i = 0; i < 3; i++)
        position[i] = sphere->position[i] + age * sphere->velocity[i];
    if (dashboard->now_s >= sphere->end_s || position[2] < 1)
        return;
    const float across = 0.5f + position[0] / position[2] / (2 * VIEW_HALF_WIDTH);
    const float down = 1 - HORIZON_SHARE - position[1] / position[2] / VIEW_HEIGHT;
    if (across < 0 || across >= 1 || down < 0 || down >= 1)
        return;
    const int column = MIN((int)(across * (float)screen->columns), screen->columns - 1);
    const int row = top + MIN((int)(down * (float)rows), rows - 1);
    screen_put(screen, column, row,
               (struct cell){sphere->radius / position[2] > NEAR_SPHERE_SIZE ? L'●' : L'•',
                             style_of_colour(sphere->colour),
                             screen->cells[row][column].background});
}

void landscape_draw(const struct dashboard *dashboard, int top, int rows)
{
    for (int level = 0; level < rows; level++)
        draw_row(dashboard, top + rows - 1 - level, level, rows);
    for (int i = 0; rows > 0 && i < SHOWN_SPHERES_MAX; i++)
        draw_sphere(dashboard, &dashboard->world->spheres[i], top, rows);
}
