#include "engine/glides.h"

#include "base/numbers.h"
#include "schema/address.h"
#include "schema/filter.h"

/* Every step is echoed, so steps come about as often as streams do. */
enum { HOPS_PER_STEP = 3 };

static bool can_glide(const struct parameter *parameter)
{
    return (parameter->type == TYPE_NUMBER || parameter->type == TYPE_INTEGER) &&
           parameter->when == WHEN_LIVE && !address_is_under(parameter->address, "/seed");
}

void glides_cancel(struct glides *glides, int slot)
{
    for (int i = 0; i < glides->count; i++)
        if (glides->list[i].slot == slot) {
            glides->list[i] = glides->list[--glides->count];
            return;
        }
}

void glides_start(struct glides *glides, const struct hop *hop, int slot, const struct value *value,
                  double seconds, struct outbox *outbox)
{
    const struct glide glide = {slot, settings_number(hop->settings, slot), value->number, hop->now,
                                hop->now + hop_frames(hop, seconds)};
    glides_cancel(glides, slot);
    if (can_glide(parameter_of_slot(slot)) && glide.end_frame > hop->now && glide.from != glide.to)
        glides->list[glides->count++] = glide;
    else
        outbox_set(outbox, hop->now, slot, value);
}

void glides_step(struct glides *glides, const struct hop *hop, struct outbox *outbox)
{
    for (int i = 0; i < glides->count;) {
        const struct glide *glide = &glides->list[i];
        const int64_t elapsed = hop->now - glide->start_frame;
        if (hop->now >= glide->end_frame || !settings_has_slot(hop->settings, glide->slot)) {
            outbox_set_number(outbox, hop->now, glide->slot, glide->to);
            glides->list[i] = glides->list[--glides->count];
            continue;
        }
        if (elapsed > 0 && elapsed / hop->hop_frames % HOPS_PER_STEP == 0)
            outbox_set_number(
                outbox, hop->now, glide->slot,
                lerp(glide->from, glide->to,
                     (float)((double)elapsed / (double)(glide->end_frame - glide->start_frame))));
        i++;
    }
}

void glides_save(const struct glides *glides, const struct hop *hop, struct archive *archive)
{
    for (const struct glide *glide = glides->list; glide < glides->list + glides->count; glide++) {
        char address[ADDRESS_SIZE];
        settings_address(hop->settings, glide->slot, address);
        archive_begin(archive, "glide");
        archive_put_text(archive, address);
        archive_put_number(archive, glide->from);
        archive_put_number(archive, glide->to);
        archive_put_frame(archive, glide->start_frame);
        archive_put_frame(archive, glide->end_frame);
    }
}

void glides_load(struct glides *glides, const struct hop *hop, const struct archive *archive)
{
    glides->count = 0;
    for (struct record record = {archive}; record_next(&record, "glide");) {
        struct glide glide = {.slot = address_slot(hop->settings, record_text(&record))};
        if (glide.slot < 0 || !can_glide(parameter_of_slot(glide.slot)))
            continue;
        const struct parameter *parameter = parameter_of_slot(glide.slot);
        const float present = settings_number(hop->settings, glide.slot);
        glide.from = (float)record_number(&record, parameter->min, parameter->max, present);
        glide.to = (float)record_number(&record, parameter->min, parameter->max, present);
        glide.start_frame = record_frame(&record);
        glide.end_frame = record_frame(&record);
        glides_cancel(glides, glide.slot);
        glides->list[glides->count++] = glide;
    }
}
