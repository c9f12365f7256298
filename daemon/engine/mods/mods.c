/* The mods: each reads its source, shapes and smooths it, and adds it to a parameter's offset.
 * The saved record is:  mod  name, cycles, level. */
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/mods/oscillator.h"
#include "engine/part.h"

/* A level this near its goal has arrived, so that a mod at rest causes no work. */
#define ARRIVED 1e-6f
#define CYCLES_MAX 0x1p40

struct mod {
    char name[NAME_SIZE]; /* tells a new mod at this member index from the one before */
    struct oscillator oscillator;
    const struct probe *probe;
    float level;  /* the source, shaped and smoothed */
    float output; /* what it adds */

    /* The wires to one destination hand their sum on, and the last of them sets the offset. */
    const struct mod *earlier;
    bool is_last;
    float sum;
};

struct mods {
    struct wiring wiring;
    struct probes probes;
    struct mod members[MODS_MAX];
};

static float scale(const struct mod_source *source, float value)
{
    if (source->low == source->high)
        return value;
    const float share = (value - source->low) / (source->high - source->low);
    return CLAMP(share, 0.0f, 1.0f);
}

static float source_value(const struct mods *mods, const struct wire *wire,
                          const struct settings *settings)
{
    const struct mod *mod = &mods->members[wire->member];
    const struct mod_source *source = &wire->source;
    switch (source->kind) {
    case FROM_OSCILLATOR:
        return oscillator_value(&mod->oscillator, source->wave,
                                settings_number(settings, PARAM_MOD_PHASE + wire->member));
    case FROM_PARAMETER:
        return scale(source, settings_number(settings, source->slot));
    case FROM_MOD:
        return scale(source, mods->members[source->member].output);
    default:
        return mod->probe->is_filled ? scale(source, mod->probe->value) : 0;
    }
}

static float limit(float value)
{
    return CLAMP(value, (float)-MOD_DEPTH_MAX, (float)MOD_DEPTH_MAX);
}

static float shaped_source(const struct mods *mods, const struct wire *wire,
                           const struct settings *settings)
{
    const float power = settings_number(settings, PARAM_MOD_CURVE + wire->member);
    float value = source_value(mods, wire, settings);
    if (power != 1)
        value = limit(copysignf(powf(fabsf(value), power), value));
    return wire->curve.count > 0 ? curve_at(&wire->curve, value) : value;
}

/* A one-pole filter, whose time constant is the attack or the release. */
static float smooth(float level, float goal, const struct settings *settings, int member,
                    float hop_ms)
{
    const int slot = goal > level ? PARAM_MOD_ATTACK_MS : PARAM_MOD_RELEASE_MS;
    const float time_ms = settings_number(settings, slot + member);
    if (time_ms <= hop_ms / 2 || fabsf(goal - level) < ARRIVED)
        return goal;
    return lerp(level, goal, hop_ms / (time_ms + hop_ms / 2));
}

static void add_to_destination(struct mod *mod, const struct wire *wire,
                               const struct settings *settings, struct outbox *outbox)
{
    const float depth = settings_number(settings, PARAM_MOD_DEPTH + wire->member);
    const bool enabled = settings_integer(settings, PARAM_MOD_ENABLED + wire->member);
    /* Adding zero turns -0 into 0. */
    mod->output = enabled ? limit(depth * mod->level) + 0.0f : 0;
    mod->sum = mod->earlier ? mod->earlier->sum + mod->output : mod->output;
    if (mod->is_last)
        automation_set_offset(outbox->automation, wire->destination, mod->sum);
}

static void modulate(void *self, const struct hop *hop, struct outbox *outbox)
{
    struct mods *mods = self;
    if (mods->wiring.count == 0)
        return;
    const struct oscillator_time time = oscillator_time(hop);
    const float hop_ms = (float)(1000 * time.hop_s);
    for (int i = 0; i < mods->wiring.count; i++) {
        const struct wire *wire = &mods->wiring.wires[i];
        struct mod *mod = &mods->members[wire->member];
        if (wire->source.kind == FROM_OSCILLATOR)
            oscillator_step(&mod->oscillator, &time, hop->settings, wire->member);
        const float goal = shaped_source(mods, wire, hop->settings);
        mod->level = smooth(mod->level, goal, hop->settings, wire->member, hop_ms);
        add_to_destination(mod, wire, hop->settings, outbox);
    }
}

static void connect_wire(struct mods *mods, int index, const struct settings *settings)
{
    const struct wire *wire = &mods->wiring.wires[index];
    const struct mod_source *source = &wire->source;
    struct mod *mod = &mods->members[wire->member];
    if (source->kind == FROM_STREAM)
        mod->probe = probes_add(&mods->probes, source->sent,
                                settings->names[sent_rows[source->sent].scope][source->member],
                                source->argument);
    mod->earlier = NULL;
    mod->is_last = true;
    for (const struct wire *other = mods->wiring.wires; other < wire; other++)
        if (other->destination == wire->destination) {
            mod->earlier = &mods->members[other->member];
            mods->members[other->member].is_last = false;
        }

    char stream_name[2 * NAME_SIZE];
    snprintf(stream_name, sizeof stream_name, "mod %s", settings->names[SCOPE_MOD][wire->member]);
    mod->oscillator.random = random_stream(settings_seed(settings, PARAM_SEED_WORLD), stream_name);
}

/* A new mod starts where its source is, with no attack. */
static void begin(struct mods *mods, const struct wire *wire, const struct hop *hop)
{
    struct mod *mod = &mods->members[wire->member];
    const struct oscillator_time time = oscillator_time(hop);
    memcpy(mod->name, hop->settings->names[SCOPE_MOD][wire->member], NAME_SIZE);
    oscillator_start(&mod->oscillator, &time, hop->settings, wire->member);
    mod->level = shaped_source(mods, wire, hop->settings);
}

static bool create(void *self, struct hop *hop)
{
    struct mods *mods = self;
    hop->probes = &mods->probes;
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct mods *mods = self;
    const struct settings *settings = hop->settings;
    for (int i = 0; i < mods->wiring.count; i++)
        automation_set_offset(outbox->automation, mods->wiring.wires[i].destination, 0);
    for (int member = 0; member < MODS_MAX; member++)
        if (strcmp(mods->members[member].name, settings->names[SCOPE_MOD][member]) != 0)
            mods->members[member] = (struct mod){0};

    int faulty_slot;
    struct error ignored; /* the config's reader has refused faulty wiring */
    wiring_read(&mods->wiring, settings, &faulty_slot, &ignored);
    mods->probes = (struct probes){0};
    for (int i = 0; i < mods->wiring.count; i++)
        connect_wire(mods, i, settings);
    for (int i = 0; i < mods->wiring.count; i++) {
        const struct wire *wire = &mods->wiring.wires[i];
        struct mod *mod = &mods->members[wire->member];
        if (!*mod->name)
            begin(mods, wire, hop);
        add_to_destination(mod, wire, settings, outbox);
    }
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)hop;
    const struct mods *mods = self;
    if (!outbox_wants(outbox, SENT_MOD_OUTPUT))
        return;
    struct event event = {.sent = SENT_MOD_OUTPUT, .frame = frame};
    for (int i = 0; i < mods->wiring.count; i++) {
        const struct mod *mod = &mods->members[mods->wiring.wires[i].member];
        memcpy(event.name, mod->name, NAME_SIZE);
        event.numbers[0] = mod->output;
        outbox_emit(outbox, &event);
    }
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    (void)hop;
    const struct mods *mods = self;
    for (int i = 0; i < mods->wiring.count; i++) {
        const struct mod *mod = &mods->members[mods->wiring.wires[i].member];
        archive_begin(archive, "mod");
        archive_put_text(archive, mod->name);
        archive_put_number(archive, mod->oscillator.cycles);
        archive_put_number(archive, mod->level);
    }
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct mods *mods = self;
    for (struct record record = {archive}; record_next(&record, "mod");) {
        const int member = settings_find(hop->settings, SCOPE_MOD, record_text(&record));
        if (member < 0)
            continue;
        struct mod *mod = &mods->members[member];
        mod->oscillator.cycles = record_number(&record, -CYCLES_MAX, CYCLES_MAX, 0);
        mod->level = (float)record_number(&record, -MOD_DEPTH_MAX, MOD_DEPTH_MAX, 0);
    }
    for (int i = 0; i < mods->wiring.count; i++) {
        const struct wire *wire = &mods->wiring.wires[i];
        add_to_destination(&mods->members[wire->member], wire, hop->settings, outbox);
    }
}

const struct part mods_part = {.bytes = sizeof(struct mods),
                               .create = create,
                               .refresh_on = {"/mod/NAME/from", "/mod/NAME/to", "/seed/world"},
                               .refresh = refresh,
                               .modulate = modulate,
                               .stream = stream,
                               .save = save,
                               .load = load};
