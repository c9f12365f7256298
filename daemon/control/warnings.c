#include "control/warnings.h"

#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "config/config_check.h"
#include "control/figures.h"
#include "control/warnings_sound.h"
#include "schema/network.h"

enum {
    RECENT_S = 60,      /* how long a counter is warned of after its last rise */
    SLOW_DISK_S = 5,    /* a save or load that takes longer is blocked */
    OVERRIDDEN_S = 600, /* after this, what was resumed counts as wanted */
    HIGH_LOAD_PERCENT = 70,
};

/* By how much the counter has risen lately; 0 once it has rested for RECENT_S. */
static uintmax_t recent_rise(const struct look *look, struct watched_counter *counter,
                             uint64_t count)
{
    if (count > counter->count)
        counter->rose_s = look->now_s;
    if (count < counter->count_before || look->now_s > counter->rose_s + RECENT_S)
        counter->count_before = count;
    counter->count = count;
    return count - counter->count_before;
}

static void check_jack(struct look *look)
{
    const int state = look->live_stats->state;
    if (state == JACK_WAITING) {
        look_warn(look, "JACK is away");
    } else if (state == JACK_STALLED) {
        look->remedy = "its server runs no cycles, so restart it";
        look_warn(look, "JACK has stalled");
    } else if (state == JACK_FREEWHEELING) {
        look->remedy = "the world waits until that ends";
        look_warn(look, "JACK is freewheeling, as in a DAW's export");
    }
}

static void check_link(struct look *look)
{
    if (settings_integer(look->settings, PARAM_CLOCK_SEND_LINK) &&
        settings_integer(look->settings, PARAM_CLOCK_SOURCE) != CLOCK_SOURCE_LINK &&
        !look->live_stats->link_peers)
        look_warn(look, "Ableton Link has no peer to lead");
}

static void check_clock(struct look *look)
{
    const int state = look->server->engine_stats.clock_state;
    const int source = settings_integer(look->settings, PARAM_CLOCK_SOURCE);
    if (state == CLOCK_NO_TEMPO) {
        look->remedy = "make the DAW JACK's timebase master, and let it follow JACK's transport";
        look_warn(look,
                  "No timebase master gives the transport a tempo, so the beats are at %g BPM",
                  settings_number(look->settings, PARAM_CLOCK_BPM));
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_MIDI) {
        look->remedy = "connect the device with midi_inputs in [jack], and have it send its clock";
        look_warn(look, "No MIDI clock comes in at midi_in, so there are no beats");
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_OSC) {
        look->remedy = "start the program that sends it, at least once a bar";
        look_warn(look, "No /clock/sync comes in, so there are no beats");
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_LINK) {
        look_warn(look, "The Link clock has no peer, so there are no beats");
    }
}

static void check_leading(struct look *look)
{
    static const struct {
        int source, slot;
        const char *name;
    } clocks[] = {{CLOCK_SOURCE_LINK, PARAM_CLOCK_SEND_LINK, "link"},
                  {CLOCK_SOURCE_MIDI, PARAM_CLOCK_SEND_MIDI, "midi"},
                  {CLOCK_SOURCE_TRANSPORT, PARAM_CLOCK_SEND_TRANSPORT, "transport"}};
    for (int i = 0; i < COUNT_OF(clocks); i++)
        if (settings_integer(look->settings, clocks[i].slot) &&
            !clock_leads(look->settings, clocks[i].slot, clocks[i].source))
            look_warn(look, "/clock/send_%s does nothing while the clock follows %s",
                      clocks[i].name, clocks[i].name);
}

static void check_autosave(struct look *look)
{
    const struct state_store *state_store = &look->server->state_store;
    if (state_store->stage == STATE_STORE_AT_DISK &&
        look->now_s > state_store->began_s + SLOW_DISK_S)
        look_warn(look,
                  "The state folder does not answer, so autosaves and other saves are blocked");
    else if (state_store->autosave_failed &&
             settings_number(look->settings, PARAM_STATE_AUTOSAVE) > 0)
        look_warn(look, "The last autosave failed (%s)", state_store->autosave_error.text);
}

static void check_log(struct look *look)
{
    const struct log_writer *log_writer = look->server->log_writer;
    if (log_writer && log_writer_failed(log_writer))
        look_warn(look, "The log has stopped, as %s cannot be written", look->server->options->log);
}

static void check_reload(struct look *look)
{
    const struct reloader *reloader = &look->server->reloader;
    if (*reloader->refusal.text)
        look_warn(look, "The last reload was refused (%s)", reloader->refusal.text);
}

static void check_overridden(struct look *look)
{
    char list[WARNING_TEXT_SIZE] = "", address[ADDRESS_SIZE];
    if (look->now_s > look->health->resumed_s + OVERRIDDEN_S)
        return;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!look->health->overridden[slot])
            continue;
        if (!settings_has_slot(look->settings, slot) ||
            settings_agree(look->settings, &look->config->settings, slot)) {
            look->health->overridden[slot] = false;
            continue;
        }
        settings_address(look->settings, slot, address);
        warnings_append(list, sizeof list, address);
    }
    if (*list)
        look_warn(look, "The resumed state overrode keys of the config (%s)", list);
}

static void check_pools(struct look *look)
{
    int members[MEMBERS_MAX];
    const int count = settings_list(&look->config->settings, SCOPE_POOL, members);
    for (int i = 0; i < count; i++) {
        const struct pool *pool = &look->server->reloader.loaded_config.pools->members[members[i]];
        if (!pool->count && pool->generator == POOL_GENERATOR_NONE)
            look_warn(look, "The pool %s has no clips", pool->name);
    }
}

static void check_unreachable(struct look *look)
{
    const struct router *router = &look->server->router;
    bool has_destination[TARGETS_MAX] = {false};
    for (int i = 0; i < router->count; i++)
        if (router->destinations[i]->kind == DESTINATION_TARGET)
            has_destination[router->destinations[i]->member] = true;
    for (int member = 0; router->socket >= 0 && member < TARGETS_MAX; member++)
        if (settings_target_is_on(look->settings, member) && !has_destination[member])
            look_warn(look, "The target %s is unreachable at %s",
                      look->settings->names[SCOPE_TARGET][member],
                      settings_text(look->settings, PARAM_TARGET_HOST + member));
}

static void check_sending(struct look *look)
{
    const struct router *router = &look->server->router;
    for (int i = 0; i < router->count; i++) {
        const struct destination *destination = router->destinations[i];
        char address[PEER_TEXT_SIZE];
        if (destination->kind == DESTINATION_LOG || !destination->error)
            continue;
        peer_format(&destination->peer, address);
        look_warn(look, "Sending to %s fails",
                  destination->kind == DESTINATION_TARGET
                      ? look->settings->names[SCOPE_TARGET][destination->member]
                      : address);
    }
}

static void check_priority(struct look *look)
{
    if (look->live_stats->priority == 0)
        look_warn(look, "The audio thread is not real-time");
}

static void check_load(struct look *look)
{
    const float percent = figures_load_percent(look->server, 0.999);
    if (percent > HIGH_LOAD_PERCENT)
        look_warn(look, "Mixing takes up to %.0f%% of a period", percent);
}

static void check_xruns(struct look *look)
{
    const uintmax_t rise = recent_rise(look, &look->health->xruns, look->live_stats->xruns);
    if (rise)
        look_warn(look, "JACK has had xruns (%ju)", rise);
}

static void check_late_cues(struct look *look)
{
    const uintmax_t rise = recent_rise(look, &look->health->late_cues, look->live_stats->late_cues);
    if (rise)
        look_warn(look, "Sounds have started late (%ju)", rise);
}

static void check_drops(struct look *look)
{
    const char *usual_remedy = look->remedy;
    struct drop_count drops[DROP_KINDS_MAX];
    const int count = figures_drops(look->server, drops);
    for (int i = 0; i < count; i++) {
        const uintmax_t rise = recent_rise(look, &look->health->drops[i], drops[i].count);
        look->remedy = usual_remedy;
        if (strcmp(drops[i].what, "spawns") == 0)
            look->remedy = "make the box larger, or spawn fewer spheres";
        else if (strcmp(drops[i].what, "voices") == 0)
            look->remedy = "play fewer clips at once";
        else if (strcmp(drops[i].what, "log") == 0)
            look->remedy = "check the disk or the program that takes the log";
        if (rise)
            look_warn(look, "Dropped at a limit (%s, %ju)", drops[i].what, rise);
    }
}

static void check_refusals(struct look *look)
{
    const uintmax_t rise =
        recent_rise(look, &look->health->refusals, look->server->replies.refusals);
    if (rise)
        look_warn(look, "Messages have been refused (%ju)", rise);
}

enum when_checked { ALWAYS, WHILE_PLAYING };

/* Gravest first. docs/service.md lists the keys. */
static const struct warning_row {
    const char *key;
    enum when_checked when;
    void (*check)(struct look *look);
    const char *remedy;
} rows[] = {
    {"jack", ALWAYS, check_jack, "start a JACK server, or under PipeWire run `pw-jack terrasongd`"},
    {"mute", ALWAYS, warnings_check_mute,
     "set /mix/mute to 0, or if it is meant, put mute = on in [mix]"},
    {"faders", ALWAYS, warnings_check_faders, "raise them above -60"},
    {"pattern", WHILE_PLAYING, warnings_check_patterns,
     "start its program, plug its device in, or compare it with what `jack_lsp` prints"},
    {"input", WHILE_PLAYING, warnings_check_input, "connect the music, or set inputs in [jack]"},
    {"named_input", WHILE_PLAYING, warnings_check_named_inputs,
     "give it an [input] section with ports, or connect it by hand"},
    {"outputs", WHILE_PLAYING, warnings_check_outputs, "set outputs in [jack]"},
    {"speakers", WHILE_PLAYING, warnings_check_loose_speakers,
     "connect them, or choose a layout in [mix] that fits the sound card"},
    {"buses", WHILE_PLAYING, warnings_check_loose_buses,
     "connect its ports, or name others with ports in its [bus NAME]"},
    {"silence", WHILE_PLAYING, warnings_check_silence,
     "check the pools and /bird/activity, or raise silence_warning in [mix]"},
    {"clipping", WHILE_PLAYING, warnings_check_clipping, "turn its source down"},
    {"link", ALWAYS, check_link, "switch Link on in the other program, on the same network"},
    {"clock", WHILE_PLAYING, check_clock, "switch Link on in another program on this network"},
    {"leading", ALWAYS, check_leading, "switch it off, or choose another /clock/source"},
    {"autosave", ALWAYS, check_autosave,
     "check that the state folder can be written, and has room"},
    {"log", ALWAYS, check_log, "check its disk or its reader, then restart the daemon"},
    {"reload", ALWAYS, check_reload, "mend the config, and reload again"},
    {"overridden", ALWAYS, check_overridden,
     "set them with `terrasong set`, or stop the daemon and delete auto.state"},
    {"pool", ALWAYS, check_pools, "put sound files in its folder, then reload"},
    {"unreachable", ALWAYS, check_unreachable, "check its host"},
    {"sending", ALWAYS, check_sending, "check that it is on, and on this network"},
    {"priority", WHILE_PLAYING, check_priority,
     "run `sudo dpkg-reconfigure -p high jackd2` and join the group audio, or under PipeWire join "
     "the group pipewire; then log in again"},
    {"load", WHILE_PLAYING, check_load, "use fewer voices or a longer period"},
    {"xruns", ALWAYS, check_xruns, "if they go on, lengthen its period"},
    {"late", ALWAYS, check_late_cues, "if they go on, raise lead_ms in [engine]"},
    {"drops", ALWAYS, check_drops, "the machine is too busy, or is sent too much"},
    {"refused", ALWAYS, check_refusals, "the daemon's own output says why"},
};

void warnings_update(struct server *server)
{
    struct look look = {.server = server,
                        .health = &server->health,
                        .settings = &server->settings,
                        .config = server->reloader.loaded_config.config,
                        .live_stats = &server->live_stats,
                        .now_s = server->time.steady_s};
    server->health.count = 0;
    for (const struct warning_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        look.key = row->key;
        look.remedy = row->remedy;
        if (row->when == ALWAYS || server->live_stats.state == JACK_RUNNING)
            row->check(&look);
    }
}

void warnings_note_resume(struct server *server)
{
    const struct config *config = server->reloader.loaded_config.config;
    server->health.resumed_s = server->time.steady_s;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!config->lines[slot] || !settings_has_slot(&server->settings, slot) ||
            settings_agree(&server->settings, &config->settings, slot))
            continue;
        char address[ADDRESS_SIZE];
        struct error note;
        server->health.overridden[slot] = true;
        settings_address(&server->settings, slot, address);
        error_set(&note, "the resumed state overrode %s", address);
        config_blame(config, slot, &note);
        log_print(LOG_LEVEL_WARNING, "%s", note.text);
    }
}
