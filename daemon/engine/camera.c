/* The camera, which is also the listener: it flies along the valley, or stands on the island. Its
 * place is kept in chunks, so /terrain/size scales it along with the land. */
#include "base/numbers.h"
#include "engine/part.h"
#include "terrain/facet.h"

enum {
    PROFILE_HEIGHTS = 32,
    /* The flight starts again at minus this row, before a client's view could pass the last one. */
    LAST_ROW = CHUNK_INDEX_MAX - 64,
    /* Longer than the slowest beat. */
    CREST_HOPS = 4 * HOPS_PER_SECOND,
};

#define SETTLE_S 1.0f

/* The thickest fog's distance, as a share of the clearest's. */
#define THICKEST_FOG_SHARE 0.05f

/* The height scale without its pulse: it rides on the highest recent value. */
struct crest {
    float height;
    float highest[2]; /* in this window and the last */
    int hops;         /* of this window */
};

_Static_assert((int)PROFILE_HEIGHTS <= EVENT_NUMBERS_MAX, "the profile is one event");

struct camera {
    struct land land;
    double x, z; /* in chunks */
    float y;     /* the unscaled ground that the camera keeps above */

    double flown_z;
    struct bend bend;
    double slope; /* of the valley, in x for each z */

    struct crest crest;
    bool has_points;
    struct points points; /* of the chunk that the listener last stood in */
};

static float number(const struct hop *hop, int slot)
{
    return settings_number(hop->settings, slot);
}

static bool is_flying(const struct camera *camera)
{
    return camera->land.ground.shape == TERRAIN_SHAPE_FLIGHT;
}

static void crest_follow(struct crest *crest, float height)
{
    if (++crest->hops >= CREST_HOPS)
        *crest = (struct crest){.height = crest->height, .highest = {0, crest->highest[0]}};
    crest->highest[0] = MAX(crest->highest[0], height);
    const float goal = MAX(crest->highest[0], crest->highest[1]);
    const float settled = lerp(crest->height, goal, 1 / (SETTLE_S * HOPS_PER_SECOND));
    crest->height = MAX(settled, goal);
}

static void follow_valley(struct camera *camera)
{
    const struct course course =
        ground_course(&camera->land.ground, &camera->bend, camera->flown_z);
    camera->x = course.x;
    camera->z = camera->flown_z;
    camera->slope = course.slope;
}

/* At head height the mesh and the height field differ too much: stand on what clients draw. */
static void stand(struct camera *camera, double x, double z)
{
    const int column = (int)floor(x), row = (int)floor(z);
    if (!camera->has_points || camera->points.column != column || camera->points.row != row)
        points_scatter(&camera->points, &camera->land, column, row);
    camera->has_points = true;
    const struct facet facet = facet_find(&camera->land, &camera->points, x - column, z - row);
    facet_height(&facet, x - column, z - row, &camera->y);
    camera->y = MAX(camera->y, camera->land.ground.sea_level);
    camera->x = x;
    camera->z = z;
}

static void publish(const struct camera *camera, struct hop *hop)
{
    const double size_m = number(hop, PARAM_TERRAIN_SIZE);
    const float ground_m = camera->y * number(hop, PARAM_TERRAIN_PEAK);
    struct camera_pose *pose = &hop->camera;
    pose->land = &camera->land;
    pose->x_m = camera->x * size_m;
    pose->z_m = camera->z * size_m;
    pose->heading_degrees = number(hop, PARAM_CAMERA_HEADING);
    if (!is_flying(camera)) {
        pose->y_m = ground_m * camera->crest.height + number(hop, PARAM_CAMERA_EYE_HEIGHT);
        return;
    }
    /* Clear of the floor at full height, so the music does not move the camera at all. */
    pose->y_m = ground_m + number(hop, PARAM_CAMERA_ALTITUDE);
    const float follow = number(hop, PARAM_CAMERA_FOLLOW);
    if (follow > 0)
        pose->heading_degrees += follow * atanf((float)camera->slope) / RADIANS_PER_DEGREE;
}

static void take_up_land(struct camera *camera, const struct settings *settings)
{
    struct land land;
    land_init(&land, settings);
    if (!land_same(&land, &camera->land)) {
        camera->land = land;
        camera->has_points = false;
        camera->bend = (struct bend){0};
    }
    if (is_flying(camera))
        camera->y = ground_valley_ceiling(&land.ground, points_widest_hole(&land));
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct camera *camera = self;
    (void)outbox;
    if (!hop->land_is_unchanged)
        take_up_land(camera, hop->settings);
    if (is_flying(camera)) {
        follow_valley(camera);
    } else {
        const double x = (double)number(hop, PARAM_CAMERA_X) * camera->land.ground.radius;
        const double z = (double)number(hop, PARAM_CAMERA_Z) * camera->land.ground.radius;
        if (!camera->has_points || x != camera->x || z != camera->z)
            stand(camera, x, z);
    }
    publish(camera, hop);
}

static bool create(void *self, struct hop *hop)
{
    refresh(self, hop, NULL);
    return true;
}

static void walk(const struct camera *camera, const struct hop *hop, const struct command *command,
                 struct outbox *outbox)
{
    if (is_flying(camera)) {
        outbox_refuse(outbox, hop->now, command,
                      "the camera is in flight; set /terrain/shape to island first");
        return;
    }
    const float radius_m = camera->land.ground.radius * number(hop, PARAM_TERRAIN_SIZE);
    const float right = (float)command->numbers[0] / radius_m;
    const float ahead = (float)command->numbers[1] / radius_m;
    const float heading = number(hop, PARAM_CAMERA_HEADING) * RADIANS_PER_DEGREE;
    const float sine = sinf(heading), cosine = cosf(heading);
    automation_set_number(outbox->automation, hop->now, PARAM_CAMERA_X,
                          automation_value(outbox->automation, PARAM_CAMERA_X) + right * cosine +
                              ahead * sine);
    automation_set_number(outbox->automation, hop->now, PARAM_CAMERA_Z,
                          automation_value(outbox->automation, PARAM_CAMERA_Z) - right * sine +
                              ahead * cosine);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    if (command->id == COMMAND_CAMERA_WALK) {
        walk(self, hop, command, outbox);
    } else if (command->id == COMMAND_CAMERA_TURN) {
        const float heading =
            automation_value(outbox->automation, PARAM_CAMERA_HEADING) + (float)command->numbers[0];
        automation_set_number(outbox->automation, hop->now, PARAM_CAMERA_HEADING,
                              heading - 360 * floorf(heading / 360));
    }
}

static void fly(struct camera *camera, const struct hop *hop)
{
    const double metres = (double)number(hop, PARAM_TERRAIN_SPEED) * hop->hop_frames / hop->rate_hz;
    camera->flown_z +=
        metres / (number(hop, PARAM_TERRAIN_SIZE) * sqrt(1 + camera->slope * camera->slope));
    if (camera->flown_z >= LAST_ROW)
        camera->flown_z -= 2.0 * LAST_ROW;
    follow_valley(camera);
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct camera *camera = self;
    (void)outbox;
    crest_follow(&camera->crest, hop->relief.height);
    if (is_flying(camera))
        fly(camera, hop);
    publish(camera, hop);
}

static void stream_profile(const struct camera *camera, const struct hop *hop, int64_t frame,
                           struct outbox *outbox)
{
    const float heading = hop->camera.heading_degrees * RADIANS_PER_DEGREE;
    const double sine = sinf(heading), cosine = cosf(heading);
    const double ahead = number(hop, PARAM_TERRAIN_PROFILE_AHEAD);
    const double width = number(hop, PARAM_TERRAIN_PROFILE_WIDTH);
    struct places places;
    places.count = PROFILE_HEIGHTS;
    for (int i = 0; i < PROFILE_HEIGHTS; i++) {
        const double right = width * (i * (1.0 / (PROFILE_HEIGHTS - 1)) - 0.5);
        places.x[i] = camera->x + right * cosine + ahead * sine;
        places.z[i] = camera->z - right * sine + ahead * cosine;
    }
    struct event event = {.sent = SENT_TERRAIN_PROFILE, .frame = frame};
    ground_heights(&camera->land.ground, &places, event.numbers);
    for (int i = 0; i < PROFILE_HEIGHTS; i++)
        event.numbers[i] *= hop->relief.height;
    outbox_emit(outbox, &event);
}

static float fog_distance_m(const struct hop *hop)
{
    const float view_m = number(hop, PARAM_MESH_VIEW) * number(hop, PARAM_TERRAIN_SIZE);
    return view_m * powf(THICKEST_FOG_SHARE, number(hop, PARAM_CAMERA_FOG));
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct camera *camera = self;
    const double column = floor(camera->x), row = floor(camera->z);
    OUTBOX_SEND(outbox, SENT_TERRAIN_POSITION, frame, (float)column, (float)row,
                (float)(camera->x - column), (float)(camera->z - row), (float)hop->camera.y_m,
                hop->camera.heading_degrees);
    OUTBOX_SEND(outbox, SENT_CAMERA_VIEW, frame, number(hop, PARAM_CAMERA_ROLL),
                number(hop, PARAM_CAMERA_PITCH), number(hop, PARAM_CAMERA_FOV),
                fog_distance_m(hop));
    if (outbox_wants(outbox, SENT_TERRAIN_PROFILE))
        stream_profile(camera, hop, frame, outbox);
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct camera *camera = self;
    (void)hop;
    archive_begin(archive, "camera");
    archive_put_number(archive, camera->flown_z);
    archive_put_number(archive, camera->crest.height);
    archive_put_number(archive, camera->crest.highest[0]);
    archive_put_number(archive, camera->crest.highest[1]);
    archive_put_number(archive, camera->crest.hops);
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct camera *camera = self;
    struct record record = {archive};
    record_next(&record, "camera");
    camera->flown_z = record_number(&record, -LAST_ROW, LAST_ROW, 0);
    camera->crest.height = (float)record_number(&record, 0, 1, 0);
    camera->crest.highest[0] = (float)record_number(&record, 0, 1, 0);
    camera->crest.highest[1] = (float)record_number(&record, 0, 1, 0);
    camera->crest.hops = (int)record_number(&record, 0, CREST_HOPS, 0);
    refresh(camera, hop, outbox);
}

const struct part camera_part = {
    .bytes = sizeof(struct camera),
    .create = create,
    .refresh_on = {"/camera", "/terrain", "/valley", "/island", "/biome", "/seed"},
    .refresh = refresh,
    .handle_command = handle_command,
    .step = step,
    .stream = stream,
    .save = save,
    .load = load,
};
