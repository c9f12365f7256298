/* The part that sets parameters by itself: scenes and their order, and fresh seeds. */
#include <string.h>

#include "base/numbers.h"
#include "engine/part.h"
#include "engine/scene_values.h"
#include "engine/schedule.h"
#include "schema/scene_order.h"

enum { NO_HOUR = -1, NO_PLACE = -1 };

enum wait { WAIT_NONE, WAIT_FOR_BAR, WAIT_FOR_FRAME };

_Static_assert(SCENES_MAX <= 64, "in_hours has a bit for each scene");

struct scenes {
    struct scene_order set_list;
    int place;   /* in the set list, of the last of its scenes that was shown */
    bool opened; /* the first scene has had its chance */

    uint32_t seed;
    struct random order, renewals;

    int current;
    double shown_count;          /* scenes shown so far */
    double shown_as[SCENES_MAX]; /* the count when each was last shown; 0 for never */
    int whole_hour;              /* with `in_hours`, what the last look at the day clock found */
    uint64_t in_hours;

    struct {
        enum wait wait;
        int scene;
        double seconds;
        int64_t frame;
    } coming;

    char told_name[NAME_SIZE]; /* in the last /scene/change */
    int told_waiting;          /* the scene of the last /scene/wait */

    bool advanced_early; /* on a drop or at the start, in case the next beat turns out to be its
                            beat 0 */
};

static bool create(void *self, struct hop *hop)
{
    struct scenes *scenes = self;
    (void)hop;
    scenes->place = NO_PLACE;
    scenes->current = scenes->told_waiting = NO_SCENE;
    scenes->whole_hour = NO_HOUR;
    scenes->seed = UINT32_MAX;
    return true;
}

static void announce_end(const struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    struct event event = {.sent = SENT_SCENE_END, .frame = hop->now, .timing = TIMING_HEARD};
    memcpy(event.name, scenes->told_name, NAME_SIZE);
    outbox_emit(outbox, &event);
}

static void forget_removed(struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    for (int member = 0; member < SCENES_MAX; member++) {
        if (settings_has(hop->settings, SCOPE_SCENE, member))
            continue;
        scenes->shown_as[member] = 0;
        if (scenes->current == member) {
            scenes->current = NO_SCENE;
            announce_end(scenes, hop, outbox);
        }
        if (scenes->coming.scene == member)
            scenes->coming.wait = WAIT_NONE;
    }
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct scenes *scenes = self;
    const uint32_t seed = settings_seed(hop->settings, PARAM_SEED_SCENES);
    forget_removed(scenes, hop, outbox);
    struct error ignored; /* the config's reader has refused a faulty order */
    scene_order_read(&scenes->set_list, hop->settings, &ignored);
    if (seed != scenes->seed) {
        scenes->seed = seed;
        scenes->order = random_stream(seed, "scenes");
    }
}

static void announce(struct scenes *scenes, const struct hop *hop, int member, double seconds,
                     struct outbox *outbox)
{
    struct event event = {
        .sent = SENT_SCENE_CHANGE, .frame = hop->now, .timing = TIMING_HEARD, .numbers = {seconds}};
    memcpy(event.name, hop->settings->names[SCOPE_SCENE][member], NAME_SIZE);
    memcpy(scenes->told_name, event.name, NAME_SIZE);
    outbox_emit(outbox, &event);
}

/* A scene may stand in the set list several times, so this takes the next of its places. */
static void note_shown(struct scenes *scenes, int member)
{
    const struct scene_order *list = &scenes->set_list;
    const bool is_repeated = member == scenes->current;
    scenes->opened = true;
    scenes->current = member;
    scenes->shown_as[member] = ++scenes->shown_count;
    for (int ahead = 1; !is_repeated && ahead <= list->count; ahead++) {
        const int place = (scenes->place + ahead) % list->count;
        if (list->members[place] == member) {
            scenes->place = place;
            return;
        }
    }
}

static double glide_s(const struct hop *hop, int member)
{
    const float own_s = settings_number(hop->settings, PARAM_SCENE_OWN_GLIDE + member);
    return own_s >= 0 ? own_s : settings_number(hop->settings, PARAM_SCENE_GLIDE);
}

static void show(struct scenes *scenes, const struct hop *hop, int member, double seconds,
                 struct outbox *outbox)
{
    announce(scenes, hop, member, seconds, outbox);
    scene_values_glide(outbox->automation, hop, member, scenes->current, seconds);
    note_shown(scenes, member);
    scenes->coming.wait = WAIT_NONE;
}

static void request(struct scenes *scenes, const struct hop *hop, int member, double seconds,
                    bool on_bar, struct outbox *outbox)
{
    if (on_bar && hop->beats.running) {
        scenes->coming.wait = WAIT_FOR_BAR;
        scenes->coming.scene = member;
        scenes->coming.seconds = seconds;
    } else {
        show(scenes, hop, member, seconds, outbox);
    }
}

static bool follows_at_this_hour(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    return settings_has(settings, SCOPE_SCENE, member) &&
           settings_integer(settings, PARAM_SCENE_FOLLOWS + member) &&
           schedule_holds_for_scene(hop, member);
}

static bool takes_turn(const struct hop *hop, int member)
{
    const struct range layers = settings_range(hop->settings, PARAM_SCENE_LAYER_MIN + member,
                                               PARAM_SCENE_LAYER_MAX + member);
    const int top = settings_integer(hop->settings, PARAM_LAYER_COUNT) - 1;
    return follows_at_this_hour(hop, member) && hop->relief.layer >= MIN((int)layers.low, top) &&
           hop->relief.layer <= (int)layers.high;
}

static int pick_in_order(const struct scenes *scenes, const struct hop *hop)
{
    const struct scene_order *list = &scenes->set_list;
    for (int ahead = 1; ahead <= list->count; ahead++) {
        const int member = list->members[(scenes->place + ahead) % list->count];
        if (member != scenes->current && takes_turn(hop, member))
            return member;
    }
    return NO_SCENE;
}

/* Any scene whose turn it may be, but not one of the half of them that were shown last. */
static int pick_at_random(struct scenes *scenes, const struct hop *hop)
{
    int all[MEMBERS_MAX], able[MEMBERS_MAX], rested[MEMBERS_MAX], able_count = 0, rested_count = 0;
    const int count = settings_list(hop->settings, SCOPE_SCENE, all);
    for (int i = 0; i < count; i++)
        if (takes_turn(hop, all[i]))
            able[able_count++] = all[i];
    for (int i = 0; i < able_count; i++) {
        int shown_since = 0;
        for (int j = 0; j < able_count; j++)
            if (scenes->shown_as[able[j]] > scenes->shown_as[able[i]])
                shown_since++;
        const bool fresh = scenes->shown_as[able[i]] == 0 ||
                           shown_since >= MIN((able_count + 1) / 2, able_count - 1);
        if (fresh && able[i] != scenes->current)
            rested[rested_count++] = able[i];
    }
    return rested_count ? rested[random_below(&scenes->order, rested_count)] : NO_SCENE;
}

static bool advance(struct scenes *scenes, const struct hop *hop, bool on_bar,
                    struct outbox *outbox)
{
    const int member =
        scenes->set_list.count ? pick_in_order(scenes, hop) : pick_at_random(scenes, hop);
    if (member != NO_SCENE)
        request(scenes, hop, member, glide_s(hop, member), on_bar, outbox);
    return member != NO_SCENE;
}

static void load_scene(struct scenes *scenes, const struct hop *hop, const struct command *command,
                       struct outbox *outbox)
{
    const struct settings *settings = hop->settings;
    const int member = settings_find(settings, SCOPE_SCENE, command->value.text);
    double seconds = member < 0 ? 0 : glide_s(hop, member);
    bool on_bar = settings_integer(settings, PARAM_SCENE_ON_BAR) != 0;
    if (command->given > 1)
        seconds = command->numbers[1];
    if (command->given > 2)
        on_bar = command->numbers[2] != 0;
    if (member < 0) /* A reload has overtaken the command. */
        outbox_refuse(outbox, hop->now, command, "there is no scene \"%.32s\"; /list names them",
                      command->value.text);
    else
        request(scenes, hop, member, seconds, on_bar, outbox);
}

/* The new seed follows from the old one, so a script that renews seeds renders the same each time.
 */
static void renew_seed(struct scenes *scenes, const struct hop *hop, const struct command *command,
                       struct outbox *outbox)
{
    const int slot = command->slot;
    const char *address = parameter_of_slot(slot)->address;
    scenes->renewals.key = random_stream(settings_seed(hop->settings, slot), address).key;
    automation_set_number(outbox->automation, hop->now, slot,
                          (float)(1 + random_below(&scenes->renewals, COUNTER_WRAP - 1)));
}

static uint64_t scenes_in_hours(const struct hop *hop)
{
    uint64_t in_hours = 0;
    for (int member = 0; member < SCENES_MAX; member++)
        if (follows_at_this_hour(hop, member))
            in_hours |= UINT64_C(1) << member;
    return in_hours;
}

/* The engine has begun with its values. It lasts as long as a scene that came on beat 0. */
static void open_with_first(struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    const int first = scene_first(hop->settings);
    scenes->opened = true;
    if (first == NO_SCENE)
        return;
    announce(scenes, hop, first, 0, outbox);
    note_shown(scenes, first);
    scenes->advanced_early = true;
    scenes->in_hours = scenes_in_hours(hop);
    scenes->whole_hour = (int)hop->hour;
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct scenes *scenes = self;
    const struct settings *settings = hop->settings;
    if (command->id == COMMAND_SCENE_NEXT && !scenes->opened)
        open_with_first(scenes, hop, outbox);
    if (command->id == COMMAND_SCENE_LOAD)
        load_scene(scenes, hop, command, outbox);
    else if (command->id == COMMAND_SCENE_PRESS &&
             settings_has(settings, SCOPE_SCENE, command->member))
        request(scenes, hop, command->member, glide_s(hop, command->member),
                settings_integer(settings, PARAM_SCENE_ON_BAR), outbox);
    else if (command->id == COMMAND_SEED_RENEW)
        renew_seed(scenes, hop, command, outbox);
    else if (command->id == COMMAND_SCENE_NEXT &&
             !advance(scenes, hop, settings_integer(settings, PARAM_SCENE_ON_BAR), outbox))
        outbox_refuse(outbox, hop->now, command,
                      "no other scene takes its turn at this hour and layer");
}

/* A new scene is due on each full hour, and whenever a scene's hours begin or end. */
static void follow_hours(struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    const uint64_t in_hours = scenes_in_hours(hop);
    if (in_hours == scenes->in_hours && (int)hop->hour == scenes->whole_hour)
        return;
    scenes->in_hours = in_hours;
    scenes->whole_hour = (int)hop->hour;
    advance(scenes, hop, settings_integer(hop->settings, PARAM_SCENE_ON_BAR), outbox);
}

static void follow_beat(struct scenes *scenes, const struct hop *hop, const struct beat *beat,
                        struct outbox *outbox)
{
    const struct settings *settings = hop->settings;
    bool due = beat->in_bar == 1;
    const bool answered = scenes->advanced_early && beat->number == 0;
    scenes->advanced_early = false;
    if (settings_integer(settings, PARAM_SCENE_ADVANCE) == SCENE_ADVANCE_BEATS && !answered &&
        scenes->coming.wait == WAIT_NONE &&
        beat->number % settings_integer(settings, PARAM_SCENE_BEATS) == 0) {
        advance(scenes, hop, true, outbox);
        if (!settings_integer(settings, PARAM_SCENE_ON_BAR))
            due = true;
    }
    if (due && scenes->coming.wait == WAIT_FOR_BAR) {
        scenes->coming.wait = WAIT_FOR_FRAME;
        scenes->coming.frame = beat->frame;
    }
}

/* A drop's beat is beat 0 and a bar line, so what was due on one comes now if it has passed. */
static void follow_restart(struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    const struct restart *restart = &hop->beats.restart;
    if (restart->kind == RESTART_NONE || restart->kind == RESTART_AHEAD)
        return;
    if (scenes->coming.wait == WAIT_FOR_BAR) {
        show(scenes, hop, scenes->coming.scene, scenes->coming.seconds, outbox);
        return;
    }
    const int beats = settings_integer(hop->settings, PARAM_SCENE_BEATS);
    const bool just_changed =
        restart->kind == RESTART_BEHIND && restart->former.number % beats < restart->former.meter;
    if (settings_integer(hop->settings, PARAM_SCENE_ADVANCE) == SCENE_ADVANCE_BEATS &&
        scenes->coming.wait == WAIT_NONE && !just_changed) {
        advance(scenes, hop, false, outbox);
        scenes->advanced_early = restart->kind == RESTART_WITHOUT_BEATS;
    }
}

/* A drop cannot wait. Sections and tracks are told late in any case, so they may. */
static void follow_music(struct scenes *scenes, const struct hop *hop, enum SCENE_ADVANCE cause,
                         struct outbox *outbox)
{
    const float *hits = hop->heard.hits;
    if ((cause == SCENE_ADVANCE_DROP || cause == SCENE_ADVANCE_SECTION) && hits[HIT_DROP] > 0)
        advance(scenes, hop, false, outbox);
    else if ((cause == SCENE_ADVANCE_SECTION && hits[HIT_SECTION] > 0) ||
             (cause == SCENE_ADVANCE_TRACK && hits[HIT_TRACK] > 0))
        advance(scenes, hop, settings_integer(hop->settings, PARAM_SCENE_ON_BAR), outbox);
}

/* A scene that is due on a beat already in sight does not count as waiting. */
static void announce_wait(struct scenes *scenes, const struct hop *hop, struct outbox *outbox)
{
    const int waiting = scenes->coming.wait == WAIT_NONE ? NO_SCENE : scenes->coming.scene;
    if (waiting == scenes->told_waiting || scenes->coming.wait == WAIT_FOR_FRAME)
        return;
    struct event event = {.sent = SENT_SCENE_WAIT, .frame = hop->now, .timing = TIMING_HEARD};
    if (waiting != NO_SCENE)
        memcpy(event.name, hop->settings->names[SCOPE_SCENE][waiting], NAME_SIZE);
    outbox_emit(outbox, &event);
    scenes->told_waiting = waiting;
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct scenes *scenes = self;
    const struct beats *beats = &hop->beats;
    const enum SCENE_ADVANCE cause = settings_integer(hop->settings, PARAM_SCENE_ADVANCE);
    if (!scenes->opened)
        open_with_first(scenes, hop, outbox);
    if (beats->withdrawn && scenes->coming.wait == WAIT_FOR_FRAME &&
        scenes->coming.frame >= beats->withdrawn_from)
        scenes->coming.wait = WAIT_FOR_BAR;
    follow_music(scenes, hop, cause, outbox);
    follow_restart(scenes, hop, outbox);
    if (cause == SCENE_ADVANCE_HOUR)
        follow_hours(scenes, hop, outbox);
    else
        scenes->whole_hour = NO_HOUR;
    for (int i = 0; i < beats->count; i++)
        follow_beat(scenes, hop, &beats->list[i], outbox);
    const bool frame_has_come =
        scenes->coming.wait == WAIT_FOR_FRAME && hop->now >= scenes->coming.frame;
    const bool no_bar_will_come = scenes->coming.wait == WAIT_FOR_BAR && !beats->running;
    if (frame_has_come || no_bar_will_come)
        show(scenes, hop, scenes->coming.scene, scenes->coming.seconds, outbox);
    announce_wait(scenes, hop, outbox);
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct scenes *scenes = self;
    const char(*names)[NAME_SIZE] = hop->settings->names[SCOPE_SCENE];
    archive_begin(archive, "scenes");
    archive_put_random(archive, &scenes->order);
    archive_put_random(archive, &scenes->renewals);
    archive_put_number(archive, scenes->shown_count);
    archive_put_number(archive, scenes->whole_hour);
    archive_put_text(archive, scenes->current == NO_SCENE ? "" : names[scenes->current]);
    archive_put_text(archive, scenes->coming.wait == WAIT_NONE ? "" : names[scenes->coming.scene]);
    archive_put_number(archive, scenes->coming.wait);
    archive_put_number(archive, scenes->coming.seconds);
    archive_put_frame(archive,
                      scenes->coming.wait == WAIT_FOR_FRAME ? scenes->coming.frame : hop->now);
    archive_put_number(archive, scenes->place);
    archive_put_number(archive, scenes->advanced_early);
    for (int member = 0; member < SCENES_MAX; member++) {
        if (!*names[member])
            continue;
        archive_begin(archive, "scene");
        archive_put_text(archive, names[member]);
        archive_put_number(archive, scenes->shown_as[member]);
        archive_put_number(archive, (double)(scenes->in_hours >> member & 1));
    }
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct scenes *scenes = self;
    struct record record = {archive};
    const int former = scenes->current;
    record_next(&record, "scenes");
    record_random(&record, &scenes->order);
    record_random(&record, &scenes->renewals);
    scenes->shown_count = record_number(&record, 0, 0x1p52, 0);
    scenes->whole_hour = (int)record_number(&record, NO_HOUR, 24, NO_HOUR);
    scenes->current = settings_find(hop->settings, SCOPE_SCENE, record_text(&record));
    scenes->coming.scene = settings_find(hop->settings, SCOPE_SCENE, record_text(&record));
    scenes->coming.wait = (enum wait)record_number(
        &record, WAIT_NONE, scenes->coming.scene < 0 ? WAIT_NONE : WAIT_FOR_FRAME, WAIT_NONE);
    scenes->coming.seconds = record_number(&record, 0, 86400, 0);
    scenes->coming.frame = record_frame(&record);
    scenes->place = (int)record_number(&record, NO_PLACE, SCENE_ORDER_MAX, NO_PLACE);
    scenes->advanced_early = record_number(&record, 0, 1, 0) != 0;
    scenes->opened = true;
    if (scenes->current != former && scenes->current != NO_SCENE)
        announce(scenes, hop, scenes->current, 0, outbox);
    if (scenes->current != former && scenes->current == NO_SCENE)
        announce_end(scenes, hop, outbox);

    memset(scenes->shown_as, 0, sizeof scenes->shown_as);
    scenes->in_hours = 0;
    for (record = (struct record){archive}; record_next(&record, "scene");) {
        const int member = settings_find(hop->settings, SCOPE_SCENE, record_text(&record));
        if (member < 0)
            continue;
        scenes->shown_as[member] = record_number(&record, 0, scenes->shown_count, 0);
        scenes->in_hours |= (uint64_t)record_number(&record, 0, 1, 0) << member;
    }
}

const struct part scenes_part = {.bytes = sizeof(struct scenes),
                                 .create = create,
                                 .refresh_on = {"/seed"},
                                 .refresh = refresh,
                                 .handle_command = handle_command,
                                 .step = step,
                                 .save = save,
                                 .load = load};
