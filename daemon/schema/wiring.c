#include "schema/wiring.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/spelling.h"
#include "schema/address.h"

#define SOURCES                                                                             \
    "sine, triangle, saw, square, random, wander, or the address of a stream or a numeric " \
    "parameter"

static const char *const wave_names[WAVE_COUNT] = {"sine",   "triangle", "saw",
                                                   "square", "random",   "wander"};

struct reading {
    const struct settings *settings;
    int *faulty_slot;
    struct error *error;
};

static bool may_be_source(const struct parameter *parameter)
{
    return parameter->type == TYPE_NUMBER || parameter->type == TYPE_INTEGER ||
           parameter->type == TYPE_SWITCH;
}

static bool suggest(const struct spelling *spelling, const struct address *address,
                    const char *text, const char *otherwise, struct error *error)
{
    char nearest[ADDRESS_SIZE];
    if (!*spelling->nearest)
        return error_set(error, "there is no \"%.160s\"; give %s", text, otherwise);
    address_of_member(spelling->nearest, address->scope ? address->name : "NAME", nearest);
    return error_set(error, "there is no \"%.160s\"; did you mean %s?", text, nearest);
}

static bool refuse_unknown_source(const struct address *address, const char *text,
                                  struct error *error)
{
    struct spelling spelling = spelling_begin(address->row);
    for (int wave = 0; wave < WAVE_COUNT; wave++)
        spelling_offer(&spelling, wave_names[wave]);
    for (int id = 0; id < SENT_COUNT; id++)
        if (sent_rows[id].kind == KIND_STREAM)
            spelling_offer(&spelling, sent_rows[id].address);
    for (int i = 0; i < parameter_count; i++)
        if (may_be_source(&parameters[i]))
            spelling_offer(&spelling, parameters[i].address);
    return suggest(&spelling, address, text, SOURCES, error);
}

/* Most events that one would wire have a stream that jumps with them. */
static bool refuse_event(const struct address *address, const char *text, struct error *error)
{
    char pulse[ADDRESS_SIZE];
    const char *last_word = strrchr(address->row, '/');
    snprintf(pulse, sizeof pulse, "%.*s/pulse%s", (int)(last_word - address->row), address->row,
             last_word);
    char example[ADDRESS_SIZE];
    address_of_member(sent_find(pulse) >= 0 ? pulse : sent_rows[SENT_BEAT_PULSE].address,
                      address->name, example);
    return error_set(error, "%.160s is not a stream; give one such as %s", text, example);
}

static bool read_stream(const struct reading *reading, int member, struct mod_source *source)
{
    const struct sent_row *row = &sent_rows[source->sent];
    const int count = (int)strlen(row->types);
    source->kind = source->sent == SENT_MOD_OUTPUT ? FROM_MOD : FROM_STREAM;
    source->argument = settings_integer(reading->settings, PARAM_MOD_ARGUMENT + member) - 1;
    source->low = row->min;
    source->high = row->max;
    if (source->argument < count)
        return true;
    *reading->faulty_slot = PARAM_MOD_ARGUMENT + member;
    return error_set(reading->error, "%s has no value number %d; give at most %d", row->address,
                     source->argument + 1, count);
}

static bool read_address(const struct reading *reading, int member, const char *text,
                         struct mod_source *source)
{
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    const int sent = sent_find(address.row);
    if (!parameter && sent < 0)
        return refuse_unknown_source(&address, text, reading->error);
    if (address.scope)
        source->member = settings_find(reading->settings, address.scope, address.name);
    if (source->member < 0)
        return address_explain_member(reading->settings, address.scope, address.name,
                                      reading->error);
    if (parameter) {
        *source = (struct mod_source){.kind = FROM_PARAMETER,
                                      .slot = parameter->slot + source->member,
                                      .low = parameter->min,
                                      .high = parameter->max};
        return may_be_source(parameter) ||
               error_set(reading->error, "%.160s is not numeric; give " SOURCES, text);
    }
    if (sent_rows[sent].kind != KIND_STREAM)
        return refuse_event(&address, text, reading->error);
    source->sent = sent;
    return read_stream(reading, member, source);
}

static bool read_source(const struct reading *reading, int member, struct mod_source *source)
{
    const char *text = settings_text(reading->settings, PARAM_MOD_FROM + member);
    *reading->faulty_slot = PARAM_MOD_FROM + member;
    *source = (struct mod_source){.kind = FROM_OSCILLATOR};
    if (!*text)
        return error_set(reading->error, "the mod has no source; give " SOURCES);
    for (source->wave = 0; source->wave < WAVE_COUNT; source->wave++)
        if (strcasecmp(text, wave_names[source->wave]) == 0)
            return true;
    if (!read_address(reading, member, text, source))
        return false;
    const float low = settings_number(reading->settings, PARAM_MOD_FROM_MIN + member);
    const float high = settings_number(reading->settings, PARAM_MOD_FROM_MAX + member);
    if (low != high) {
        source->low = low;
        source->high = high;
    }
    return source->low != source->high || source->kind == FROM_MOD ||
           error_set(reading->error, "%.160s has no fixed range; give from_min and from_max", text);
}

static bool refuse_unknown_destination(const struct address *address, const char *text,
                                       struct error *error)
{
    struct spelling spelling = spelling_begin(address->row);
    for (int i = 0; i < parameter_count; i++)
        if (parameter_may_be_modulated(&parameters[i]))
            spelling_offer(&spelling, parameters[i].address);
    return suggest(&spelling, address, text, "one numeric parameter, such as /terrain/speed",
                   error);
}

/* Offers a parameter with the same first word, if there is one that will do. */
static bool refuse_unfit(const struct address *address, const char *text, const char *reason,
                         struct error *error)
{
    const size_t word_length = strcspn(address->row + 1, "/") + 2;
    const struct parameter *other = parameter_of_slot(PARAM_TERRAIN_SPEED);
    for (int i = parameter_count - 1; i >= 0; i--)
        if (parameters[i].type == TYPE_NUMBER && parameter_may_be_modulated(&parameters[i]) &&
            strncmp(parameters[i].address, address->row, word_length) == 0)
            other = &parameters[i];
    if (sent_find(address->row) == SENT_TERRAIN_HEIGHT)
        other = parameter_of_slot(PARAM_HEIGHT_ADD);
    char example[ADDRESS_SIZE];
    address_of_member(other->address, address->name, example);
    return error_set(error, "%.160s %s, so no mod can drive it; give a parameter such as %s", text,
                     reason, example);
}

static const char *why_unfit(const struct parameter *parameter)
{
    if (parameter->type != TYPE_NUMBER && parameter->type != TYPE_INTEGER)
        return "is not a number";
    if (parameter->when != WHEN_LIVE)
        return "cannot change while running";
    return parameter->rebuilds_mesh ? "rebuilds the mesh" : "cannot move smoothly";
}

static bool read_destination(const struct reading *reading, int member, int *slot)
{
    const char *text = settings_text(reading->settings, PARAM_MOD_TO + member);
    *reading->faulty_slot = PARAM_MOD_TO + member;
    if (!*text)
        return error_set(reading->error, "the mod has no destination; give a numeric parameter, "
                                         "as in to = /terrain/speed");
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    if (!parameter && address_command(&address) >= 0)
        return refuse_unfit(&address, text, "is a command", reading->error);
    if (!parameter && sent_find(address.row) >= 0)
        return refuse_unfit(&address, text, "is sent by the daemon", reading->error);
    if (!parameter)
        return refuse_unknown_destination(&address, text, reading->error);
    if (!parameter_may_be_modulated(parameter))
        return refuse_unfit(&address, text, why_unfit(parameter), reading->error);
    *slot = address_slot(reading->settings, text);
    return *slot >= 0 ||
           address_explain_member(reading->settings, address.scope, address.name, reading->error);
}

static bool depends_on(const struct wire *wire, const struct wire *other)
{
    const struct parameter *driven = parameter_of_slot(other->destination);
    return (driven->scope == SCOPE_MOD && other->destination - driven->slot == wire->member) ||
           (wire->source.kind == FROM_PARAMETER && wire->source.slot == other->destination) ||
           (wire->source.kind == FROM_MOD && wire->source.member == other->member);
}

/* A wire from `first` on that the one at `index` depends on, or -1. */
static int find_driver(const struct wiring *wiring, int first, int index)
{
    for (int other = first; other < wiring->count; other++)
        if (depends_on(&wiring->wires[index], &wiring->wires[other]))
            return other;
    return -1;
}

/* Each wire from `first` on has a driver among them, so following the drivers ends in a loop. */
static bool refuse_loop(const struct reading *reading, const struct wiring *wiring, int first)
{
    const char(*names)[NAME_SIZE] = reading->settings->names[SCOPE_MOD];
    int start = first;
    for (int steps = 0; steps < wiring->count; steps++)
        start = find_driver(wiring, first, start);
    char chain[sizeof reading->error->text / 2] = "";
    int index = start;
    do {
        const size_t used = strlen(chain);
        index = find_driver(wiring, first, index);
        snprintf(chain + used, sizeof chain - used, "%s is driven by %s", used ? ", which" : "",
                 names[wiring->wires[index].member]);
    } while (index != start);
    const int member = wiring->wires[start].member;
    *reading->faulty_slot = PARAM_MOD_TO + member;
    return error_set(reading->error, "this is a loop: the mod %s%s; change a from or a to",
                     names[member], chain);
}

static bool sort_wires(const struct reading *reading, struct wiring *wiring)
{
    for (int first = 0; first < wiring->count; first++) {
        int ready = first;
        while (ready < wiring->count && find_driver(wiring, first, ready) >= 0)
            ready++;
        if (ready == wiring->count)
            return refuse_loop(reading, wiring, first);
        const struct wire wire = wiring->wires[ready];
        memmove(&wiring->wires[first + 1], &wiring->wires[first], (ready - first) * sizeof wire);
        wiring->wires[first] = wire;
    }
    return true;
}

static bool read_wire(const struct reading *reading, int member, struct wire *wire)
{
    wire->member = member;
    if (!read_source(reading, member, &wire->source) ||
        !read_destination(reading, member, &wire->destination))
        return false;
    *reading->faulty_slot = PARAM_MOD_POINTS + member;
    return curve_parse(settings_text(reading->settings, PARAM_MOD_POINTS + member), &wire->curve,
                       reading->error);
}

bool wiring_read(struct wiring *wiring, const struct settings *settings, int *faulty_slot,
                 struct error *error)
{
    const struct reading reading = {
        .settings = settings, .faulty_slot = faulty_slot, .error = error};
    int members[MEMBERS_MAX];
    bool good = true;
    wiring->count = settings_list(settings, SCOPE_MOD, members);
    for (int i = 0; good && i < wiring->count; i++)
        good = read_wire(&reading, members[i], &wiring->wires[i]);
    if (good && sort_wires(&reading, wiring))
        return true;
    wiring->count = 0;
    return error_locate(error, "%s", strrchr(parameter_of_slot(*faulty_slot)->address, '/') + 1);
}
