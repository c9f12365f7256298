#include "control/bindings.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/log.h"
#include "base/numbers.h"

/* An event may be the work of the binding that it fires, and so may a message from a target that
 * answers. Past these limits a binding rests for long enough that such a chain ends. */
enum {
    EVENTS_PER_SECOND = 40,
    EVENTS_AT_ONCE = 16,
    PRESSES_PER_SECOND = 200,
    PRESSES_AT_ONCE = 200
};
#define REST_S 0.5

/* A share of the fader's travel: a little more than one of MIDI's 127 steps. */
#define PICKUP_REACH 0.01
/* For so long the settings may lag behind what a fader has set. */
#define PICKUP_LAG_S 0.25

enum { COLOUR_CHANNELS = 3 };

static struct active_binding *next_place(struct bindings *bindings)
{
    struct active_binding *active = &bindings->list[bindings->count];
    memset(active, 0, sizeof *active);
    return active;
}

static void add_learned(struct bindings *bindings, const struct learned *learned)
{
    struct binding *binding = &next_place(bindings)->binding;
    struct error error;
    if (!binding_of_action(binding, bindings->settings, learned->action, &error)) {
        log_print(LOG_LEVEL_WARNING, "the learned binding to %s is idle: %s", learned->action,
                  error.text);
        return;
    }
    binding->source = learned->source;
    binding->picks_up = learned->picks_up;
    bindings->count++;
}

void bindings_configure(struct bindings *bindings, const struct settings *settings,
                        const struct learned_list *learned)
{
    int members[MEMBERS_MAX];
    const int count = settings_list(settings, SCOPE_BIND, members);
    bindings->settings = settings;
    bindings->count = 0;
    bindings->demand = (struct demand){0};
    for (int i = 0; i < count; i++) {
        struct active_binding *active = next_place(bindings);
        struct error error;
        int slot;
        if (!binding_of_section(&active->binding, settings, members[i], &slot, &error))
            continue; /* Loading the config tells of it. */
        memcpy(active->name, settings->names[SCOPE_BIND][members[i]], NAME_SIZE);
        if (active->binding.source.kind == SOURCE_EVENT)
            bindings->demand.taken[active->binding.source.event] = true;
        bindings->count++;
    }
    for (int i = 0; i < learned->count; i++)
        add_learned(bindings, &learned->entries[i]);
}

bool bindings_listen_to(const struct bindings *bindings, const struct bind_source *source)
{
    for (int i = 0; i < bindings->count; i++)
        if (bind_source_matches(&bindings->list[i].binding.source, source))
            return true;
    return false;
}

static bool starts_as_wanted(const char *wanted, const struct gesture *gesture)
{
    double number;
    if (!*wanted)
        return true;
    if (!gesture->count)
        return false;
    if (number_parse(wanted, &number))
        return (float)number == (float)gesture->values[0];
    return isnan(gesture->values[0]) && strcasecmp(wanted, gesture->text) == 0;
}

static bool is_fired(const struct bindings *bindings, const struct binding *binding,
                     const struct gesture *gesture)
{
    return bind_source_matches(&binding->source, &gesture->source) &&
           starts_as_wanted(binding->source.first, gesture) &&
           (binding->member == BIND_LEARNED ||
            settings_integer(bindings->settings, PARAM_BIND_ENABLED + binding->member));
}

static bool take_turn(struct active_binding *active, double now_s, int per_second, int at_once)
{
    if (now_s < active->rests_until_s)
        return false;
    if (token_bucket_take(&active->firings, now_s, per_second, at_once))
        return true;
    active->rests_until_s = now_s + REST_S;
    if (!active->has_warned)
        log_print(LOG_LEVEL_WARNING,
                  "the binding %s%sfrom %s fires more than %d times a second, and rests whenever "
                  "it does; see whether it fires itself",
                  active->name, *active->name ? " " : "", active->binding.source.address,
                  per_second);
    active->has_warned = true;
    return false;
}

/* A fader has the parameter once it has reached or crossed its value, and until something else
 * moves it. */
static bool picks_up(struct pickup *pickup, double position, double present, double reach,
                     double now_s)
{
    if (!pickup->has_position)
        pickup->position = position;
    if (now_s >= pickup->lags_until_s)
        pickup->low = pickup->high = pickup->position;
    pickup->has_position = true;
    pickup->reach = reach;
    pickup->position = position;
    pickup->low = MIN(pickup->low, position);
    pickup->high = MAX(pickup->high, position);
    const bool has_it = present >= pickup->low - reach && present <= pickup->high + reach;
    pickup->lags_until_s = has_it && fabs(present - position) > reach ? now_s + PICKUP_LAG_S : 0;
    return has_it;
}

void bindings_note_value(struct bindings *bindings, int slot)
{
    for (struct active_binding *active = bindings->list; active < bindings->list + bindings->count;
         active++)
        for (int i = 0; active->binding.picks_up && i < active->binding.target_count; i++) {
            struct pickup *pickup = &active->pickups[i];
            if (active->binding.targets[i].slot == slot &&
                fabs(settings_number(bindings->settings, slot) - pickup->position) <= pickup->reach)
                pickup->lags_until_s = 0;
        }
}

/* One binding at work on one gesture. */
struct turn {
    const struct settings *settings;
    struct active_binding *active;
    const struct gesture *gesture;
    const struct firing *firing;
    int next; /* of the gesture's values */
};

static double next_share(struct turn *turn)
{
    const struct ends ends = turn->active->binding.source_ends;
    const double value = turn->gesture->values[turn->next];
    if (!bind_source_is_midi(&turn->gesture->source)) /* MIDI's one value serves every address. */
        turn->next++;
    return CLAMP((value - ends.start) / (ends.end - ends.start), 0, 1);
}

static bool has_number(const struct turn *turn)
{
    return turn->next < turn->gesture->count && isfinite(turn->gesture->values[turn->next]);
}

/* False if the fader has yet to pick the parameter up. */
static bool add_number(struct turn *turn, int index, struct message *message)
{
    const struct binding *binding = &turn->active->binding;
    const struct bind_target *target = &binding->targets[index];
    const struct parameter *parameter = parameter_of_slot(target->slot);
    const double travel = target->ends.end - target->ends.start;
    double share = next_share(turn), reach = PICKUP_REACH * fabs(travel);
    if (parameter->type == TYPE_SWITCH && binding->source.kind == SOURCE_NOTE)
        share = ceil(share); /* however softly it is struck */
    if (parameter->type != TYPE_NUMBER)
        reach = MAX(reach, 0.5);
    const double value = target->ends.start + share * travel;
    message_add_float(message, value);
    /* A value that lies beyond the fader's range is picked up at that end. */
    const double present =
        CLAMP(settings_number(turn->settings, target->slot),
              MIN(target->ends.start, target->ends.end), MAX(target->ends.start, target->ends.end));
    return !binding->picks_up ||
           picks_up(&turn->active->pickups[index], value, present, reach, turn->firing->steady_s);
}

static bool set_target(struct turn *turn, int index, struct error *error)
{
    const int slot = turn->active->binding.targets[index].slot;
    char address[ADDRESS_SIZE];
    struct message message;
    settings_address(turn->settings, slot, address);
    message_init(&message, address);
    if (has_number(turn) && parameter_of_slot(slot)->type == TYPE_COLOURS) {
        while (message.count < COLOUR_CHANNELS && has_number(turn))
            message_add_float(&message, next_share(turn));
    } else if (has_number(turn)) {
        if (!add_number(turn, index, &message))
            return true;
    } else if (*turn->gesture->text) {
        message_add_text(&message, turn->gesture->text);
        turn->next++;
    } else {
        return error_set(error, "it is bound to %s, which needs a finite number; send one",
                         address);
    }
    turn->firing->sink(turn->firing->context, &message);
    return true;
}

static bool set_targets(struct turn *turn, struct error *error)
{
    const struct binding *binding = &turn->active->binding;
    if (binding->target_count && binding->source.kind == SOURCE_EVENT)
        while (turn->next < turn->gesture->count && !has_number(turn))
            turn->next++; /* an event's names */
    for (int i = 0; i < binding->target_count && (i == 0 || turn->next < turn->gesture->count); i++)
        if (!set_target(turn, i, error))
            return false;
    return true;
}

static bool fire(struct turn *turn, struct error *error)
{
    const struct binding *binding = &turn->active->binding;
    const double now_s = turn->firing->steady_s;
    const bool is_event = binding->source.kind == SOURCE_EVENT;
    /* An event's 0 is a count or an index, and no release. */
    const bool is_release = !is_event && has_number(turn) && turn->gesture->values[turn->next] == 0;
    if (is_event && !take_turn(turn->active, now_s, EVENTS_PER_SECOND, EVENTS_AT_ONCE))
        return true;
    if (!set_targets(turn, error))
        return false;
    if (!*binding->command || is_release ||
        (turn->firing->is_from_network &&
         !take_turn(turn->active, now_s, PRESSES_PER_SECOND, PRESSES_AT_ONCE)))
        return true;
    char words[BIND_COMMAND_SIZE];
    struct message message;
    if (!binding_command(binding, words, &message, error))
        return false;
    turn->firing->sink(turn->firing->context, &message);
    return true;
}

bool bindings_fire(struct bindings *bindings, const struct gesture *gesture,
                   const struct firing *firing, struct error *error)
{
    bool good = true;
    for (struct active_binding *active = bindings->list; active < bindings->list + bindings->count;
         active++) {
        if (!is_fired(bindings, &active->binding, gesture))
            continue;
        struct turn turn = {.settings = bindings->settings,
                            .active = active,
                            .gesture = gesture,
                            .firing = firing,
                            .next = *active->binding.source.first ? 1 : 0};
        good &= fire(&turn, error);
    }
    return good;
}
