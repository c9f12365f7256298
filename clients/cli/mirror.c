#include "cli/mirror.h"

#include <string.h>

#include "base/numbers.h"
#include "base/utf8.h"

int count_at(const struct message *message, int index)
{
    const double number = number_at(message, index);
    return (int)CLAMP(number, 0, COUNTER_WRAP);
}

static void copy_numbers(float *numbers, const struct message *message, int first, int count)
{
    /* Far past any real value, and small enough for all arithmetic on it to stay in range. */
    const double limit = COUNTER_WRAP;
    for (int i = 0; i < count; i++) {
        const double number = number_at(message, first + i);
        numbers[i] = (float)CLAMP(number, -limit, limit);
    }
}

static void remove_sound(struct mirror *mirror, int index)
{
    memmove(&mirror->sounds[index], &mirror->sounds[index + 1],
            (size_t)(--mirror->sound_count - index) * sizeof *mirror->sounds);
}

/* A clip and a song both have their length third. */
static struct sound *add_sound(struct mirror *mirror, const struct message *message, double seconds)
{
    if (mirror->sound_count == SOUNDS_MAX)
        remove_sound(mirror, 0);
    struct sound *sound = &mirror->sounds[mirror->sound_count++];
    *sound = (struct sound){-1, .start_seconds = seconds,
                            .end_seconds = seconds + number_at(message, 2)};
    return sound;
}

static void take_sound(struct mirror *mirror, int id, const struct message *message, double seconds)
{
    if (id == SENT_CLIP_START) {
        struct sound *sound = add_sound(mirror, message, seconds);
        sound->clip_id = count_at(message, 6);
        snprintf(sound->label, LABEL_SIZE, "%s  %s", text_at(message, 0), text_at(message, 1));
    } else if (id == SENT_BIRD_SONG) {
        struct sound *sound = add_sound(mirror, message, seconds);
        sound->species = count_at(message, 0) % SPECIES_MAX;
        sound->individual = count_at(message, 1);
    }
    for (int i = 0; id == SENT_CLIP_END && i < mirror->sound_count; i++)
        if (mirror->sounds[i].clip_id == count_at(message, 0))
            remove_sound(mirror, i);
}

static void take_sphere(struct mirror *mirror, int id, const struct message *message,
                        double seconds)
{
    const int sphere_id = count_at(message, 0);
    struct seen_sphere *sphere = &mirror->spheres[sphere_id % MIRROR_SPHERES_MAX];
    if (id == SENT_SPAWN_END) {
        mirror->spheres_alive = MAX(mirror->spheres_alive - 1, 0);
        if (sphere->id == sphere_id)
            sphere->end_seconds = 0;
        return;
    }
    mirror->spheres_alive = MIN(mirror->spheres_alive + 1, SPHERES_MAX);
    *sphere = (struct seen_sphere){sphere_id, .start_seconds = seconds,
                                   .end_seconds = seconds + number_at(message, 8)};
    copy_numbers(sphere->place, message, 1, 3);
    copy_numbers(&sphere->radius, message, 4, 1);
    copy_numbers(sphere->velocity, message, 5, 3);
    copy_numbers(sphere->colour, message, 9, 3);
}

void mirror_take(struct mirror *mirror, const struct message *message, double seconds)
{
    const int id = sent_find(message->address);
    if (id >= 0 && sent_rows[id].kind == KIND_STREAM) {
        copy_numbers(mirror->streams[id], message, 0, MIN(message->count, STREAM_VALUES_MAX));
        mirror->stream_seconds = seconds;
    } else if (id == SENT_BEAT_TICK) {
        mirror->beat_place = count_at(message, 1);
        mirror->beat_seconds = seconds;
    } else if (id == SENT_SPAWN_NEW || id == SENT_SPAWN_END) {
        take_sphere(mirror, id, message, seconds);
    } else if (id == SENT_SCENE_CHANGE) {
        utf8_copy(mirror->scene, LABEL_SIZE, text_at(message, 0));
    } else if (id == SENT_REPORT_JACK) {
        utf8_copy(mirror->jack_state, LABEL_SIZE, text_at(message, 0));
    } else if (id == SENT_REPORT_SPHERES) {
        mirror->spheres_alive = count_at(message, 0);
    } else if (id == SENT_LOOK_NAME) {
        utf8_copy(mirror->species_names[count_at(message, 0) % SPECIES_MAX], LABEL_SIZE,
                  text_at(message, 1));
    } else {
        take_sound(mirror, id, message, seconds);
    }
}

void mirror_age(struct mirror *mirror, double seconds)
{
    for (int id = 0; id < SENT_COUNT && seconds - mirror->stream_seconds > STREAMS_LOST_SECONDS;
         id++)
        if (address_is_under(sent_rows[id].address, "/audio"))
            mirror->streams[id][0] = 0;
    for (int i = mirror->sound_count - 1; i >= 0; i--)
        if (mirror->sounds[i].end_seconds <= seconds)
            remove_sound(mirror, i);
}
