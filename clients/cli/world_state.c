#include "cli/world_state.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/utf8.h"
#include "net/received.h"
#include "schema/filter.h"

int count_at(const struct message *message, int index)
{
    const double number = received_number(message, index);
    return (int)CLAMP(number, 0, COUNTER_WRAP);
}

static void copy_numbers(float *numbers, const struct message *message, int first, int count)
{
    /* Far past any real value, and small enough for all arithmetic on it to stay in range. */
    const double limit = COUNTER_WRAP;
    for (int i = 0; i < count; i++) {
        const double number = received_number(message, first + i);
        numbers[i] = (float)CLAMP(number, -limit, limit);
    }
}

static void remove_sound(struct world_state *world, int index)
{
    assert(index >= 0 && index < world->sound_count);
    world->sound_count--;
    memmove(&world->sounds[index], &world->sounds[index + 1],
            (size_t)(world->sound_count - index) * sizeof *world->sounds);
}

/* A clip and a song both have their length third. */
static struct sound *add_sound(struct world_state *world, const struct message *message,
                               double seconds)
{
    if (world->sound_count == SOUNDS_MAX)
        remove_sound(world, 0);
    struct sound *sound = &world->sounds[world->sound_count++];
    *sound = (struct sound){
        .clip_id = -1, .start_s = seconds, .end_s = seconds + received_number(message, 2)};
    return sound;
}

static void handle_sound(struct world_state *world, int id, const struct message *message,
                         double seconds)
{
    if (id == SENT_CLIP_START) {
        struct sound *sound = add_sound(world, message, seconds);
        sound->clip_id = count_at(message, 6);
        snprintf(sound->label, LABEL_SIZE, "%s  %s", received_text(message, 0),
                 received_text(message, 1));
    } else if (id == SENT_BIRD_SONG) {
        struct sound *sound = add_sound(world, message, seconds);
        sound->species = count_at(message, 0) % SPECIES_MAX;
    } else if (id == SENT_CLIP_END) {
        for (int i = 0; i < world->sound_count; i++)
            if (world->sounds[i].clip_id == count_at(message, 0))
                remove_sound(world, i);
    }
}

static void handle_sphere(struct world_state *world, int id, const struct message *message,
                          double seconds)
{
    const int sphere_id = count_at(message, 0);
    struct seen_sphere *sphere = &world->spheres[sphere_id % SHOWN_SPHERES_MAX];
    if (id == SENT_SPAWN_END) {
        world->spheres_alive = MAX(world->spheres_alive - 1, 0);
        if (sphere->id == sphere_id)
            sphere->end_s = 0;
        return;
    }
    world->spheres_alive = MIN(world->spheres_alive + 1, SPHERES_MAX);
    *sphere = (struct seen_sphere){
        .id = sphere_id, .start_s = seconds, .end_s = seconds + received_number(message, 8)};
    copy_numbers(sphere->position, message, 1, 3);
    copy_numbers(&sphere->radius, message, 4, 1);
    copy_numbers(sphere->velocity, message, 5, 3);
    copy_numbers(sphere->colour, message, 9, 3);
}

void world_state_update(struct world_state *world, const struct message *message, double seconds)
{
    const int id = sent_find(message->address);
    if (id >= 0 && sent_rows[id].kind == KIND_STREAM) {
        copy_numbers(world->streams[id], message, 0, MIN(message->count, STREAM_VALUES_MAX));
        world->stream_s = seconds;
    } else if (id == SENT_BEAT_TICK) {
        world->beat_in_bar = count_at(message, 1);
        world->beat_s = seconds;
    } else if (id == SENT_SPAWN_NEW || id == SENT_SPAWN_END) {
        handle_sphere(world, id, message, seconds);
    } else if (id == SENT_SCENE_CHANGE) {
        utf8_copy(world->scene, LABEL_SIZE, received_text(message, 0));
    } else if (id == SENT_SCENE_END) {
        *world->scene = '\0';
    } else if (id == SENT_REPORT_JACK) {
        utf8_copy(world->jack_state, LABEL_SIZE, received_text(message, 0));
    } else if (id == SENT_REPORT_SPHERES) {
        world->spheres_alive = count_at(message, 0);
    } else if (id == SENT_LOOK_NAME) {
        utf8_copy(world->species_names[count_at(message, 0) % SPECIES_MAX], LABEL_SIZE,
                  received_text(message, 1));
    } else {
        handle_sound(world, id, message, seconds);
    }
}

void world_state_expire(struct world_state *world, double seconds)
{
    if (seconds - world->stream_s > STREAMS_LOST_S)
        for (int id = 0; id < SENT_COUNT; id++)
            if (address_is_under(sent_rows[id].address, "/audio"))
                world->streams[id][0] = 0;
    for (int i = world->sound_count - 1; i >= 0; i--)
        if (world->sounds[i].end_s <= seconds)
            remove_sound(world, i);
}
