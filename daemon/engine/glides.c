#include "engine/glides.h"

#include <assert.h>

#include "base/numbers.h"
#include "engine/hours.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/look.h"

bool glides_can_move(int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    return (parameter->type == TYPE_NUMBER || parameter->type == TYPE_INTEGER) &&
           parameter->when == WHEN_LIVE && !address_is_under(parameter->address, "/seed");
}

bool glides_has(const struct glides *glides, int slot)
{
    const int index = glides->index_of_slot[slot];
    return index < glides->count && glides->list[index].slot == slot;
}

void glides_remove(struct glides *glides, int slot)
{
    if (!glides_has(glides, slot))
        return;
    const int index = glides->index_of_slot[slot];
    glides->list[index] = glides->list[--glides->count];
    glides->index_of_slot[glides->list[index].slot] = index;
}

void glides_add(struct glides *glides, const struct glide *glide)
{
    glides_remove(glides, glide->slot);
    assert(glides->count < SLOT_COUNT);
    glides->index_of_slot[glide->slot] = glides->count;
    glides->list[glides->count++] = *glide;
}

float glide_at(const struct glide *glide, int64_t frame)
{
    assert(glide->start_frame < frame && frame < glide->end_frame);
    const double share =
        (double)(frame - glide->start_frame) / (double)(glide->end_frame - glide->start_frame);
    const float number = lerp(glide->from, glide->to, (float)share);
    return glide->slot == PARAM_DAY_HOUR ? (float)hour_within_a_day(number) : number;
}

void glides_save(const struct glides *glides, const struct settings *values,
                 struct archive *archive)
{
    for (const struct glide *glide = glides->list; glide < glides->list + glides->count; glide++) {
        char address[ADDRESS_SIZE];
        settings_address(values, glide->slot, address);
        archive_begin(archive, "glide");
        archive_put_text(archive, address);
        archive_put_number(archive, glide->from);
        archive_put_number(archive, glide->to);
        archive_put_frame(archive, glide->start_frame);
        archive_put_frame(archive, glide->end_frame);
    }
}

void glides_load(struct glides *glides, const struct settings *values,
                 const struct archive *archive, bool keeps_rig)
{
    for (struct record record = {archive}; record_next(&record, "glide");) {
        struct glide glide = {.slot = address_slot(values, record_text(&record))};
        if (glide.slot < 0 || !glides_can_move(glide.slot))
            continue;
        const struct parameter *parameter = parameter_of_slot(glide.slot);
        if (keeps_rig && parameter_is_rig(parameter))
            continue;
        const float beyond = glide.slot == PARAM_DAY_HOUR ? 12 : 0;
        const float present = settings_number(values, glide.slot);
        glide.from = (float)record_number(&record, parameter->min - beyond, parameter->max + beyond,
                                          present);
        glide.to = (float)record_number(&record, parameter->min, parameter->max, present);
        glide.start_frame = record_frame(&record);
        glide.end_frame = record_frame(&record);
        glides_add(glides, &glide);
    }
}
