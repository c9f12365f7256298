#include "control/warnings.h"

#include <stdarg.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "control/figures.h"
#include "control/intent.h"
#include "schema/buses.h"
#include "schema/layout.h"
#include "schema/network.h"

enum {
    RECENT_S = 60,      /* how long a counter is warned of after its last rise */
    INPUT_PAUSE_S = 10, /* a gap between tracks is no fault */
    SLOW_DISK_S = 5,    /* a save or load that takes longer is blocked */
    OVERRIDDEN_S = 600, /* after this, what was resumed counts as wanted */
    HIGH_LOAD_PERCENT = 70,
    CLIPPING_DB = -1,
};

/* One row's look at the server. */
struct look {
    struct server *server;
    struct health *health;
    const struct settings *settings;
    const struct config *config;
    const struct live_stats *live_stats;
    double now_s;
    const char *key, *remedy; /* the row's; a check may put in a closer remedy */
};

__attribute__((format(printf, 2, 3))) static void warn(const struct look *look, const char *format,
                                                       ...)
{
    if (look->health->count == WARNINGS_MAX)
        return;
    struct warning *warning = &look->health->warnings[look->health->count++];
    char text[sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    utf8_copy(warning->problem, sizeof warning->problem, text);
    warning->key = look->key;
    warning->remedy = look->remedy;
}

/* Adds to a list with commas, and cuts it at its size. */
static void append(char *list, size_t size, const char *item)
{
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", item);
}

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
        warn(look, "JACK is away");
    } else if (state == JACK_STALLED) {
        look->remedy = "its server runs no cycles, so restart it";
        warn(look, "JACK has stalled");
    } else if (state == JACK_FREEWHEELING) {
        look->remedy = "the world waits until that ends";
        warn(look, "JACK is freewheeling, as in a DAW's export");
    }
}

static bool is_muted(const struct settings *settings)
{
    return settings_integer(settings, PARAM_MIX_MUTE);
}

static void check_mute(struct look *look)
{
    if (is_muted(look->settings) && !is_muted(&look->config->settings))
        warn(look, "The output is muted");
}

static bool is_off(const struct look *look, int slot)
{
    return settings_number(look->settings, slot) <= parameter_of_slot(slot)->min;
}

/* Lists the faders that are off, if between them they leave nothing to be heard. */
static bool faders_silence_all(const struct look *look, char list[WARNING_TEXT_SIZE])
{
    const bool has_clips = intent_has_pools(look->settings);
    const bool has_birds = settings_number(look->settings, PARAM_BIRD_ACTIVITY) > 0;
    const bool clips_off = is_off(look, PARAM_MIX_CLIPS_DB);
    const bool birds_off = is_off(look, PARAM_MIX_BIRDS_DB);
    const bool one_is_heard =
        (has_clips && !clips_off) || (has_birds && !birds_off) || !is_off(look, PARAM_MIX_INPUT_DB);
    *list = '\0';
    if (is_off(look, PARAM_MIX_GAIN_DB))
        append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_GAIN_DB)->address);
    if (!one_is_heard && clips_off)
        append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_CLIPS_DB)->address);
    if (!one_is_heard && birds_off)
        append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_BIRDS_DB)->address);
    return *list != '\0';
}

/* A show that its config mutes has no use for speakers. */
static bool is_silent_on_purpose(const struct look *look)
{
    return is_muted(look->settings) && is_muted(&look->config->settings);
}

static void check_faders(struct look *look)
{
    char list[WARNING_TEXT_SIZE];
    if (!is_silent_on_purpose(look) && faders_silence_all(look, list))
        warn(look, "Nothing can be heard, as the faders are off (%s)", list);
}

static void check_port_list(const struct look *look, int slot, struct unmatched_item item)
{
    const char *list = settings_text(look->settings, slot);
    if (!item.length || (size_t)item.start + item.length > strlen(list))
        return;
    char address[ADDRESS_SIZE];
    settings_address(look->settings, slot, address);
    warn(look, "No port matches %.*s, in %s", item.length, list + item.start, address);
}

static bool input_hears_ports(const struct look *look, int member)
{
    const char *name = look->settings->names[SCOPE_INPUT][member];
    return *name && named_files_find(&look->server->options->named_files, name) < 0;
}

static void check_patterns(struct look *look)
{
    if (!look->server->options->input)
        check_port_list(look, PARAM_JACK_INPUTS, look->live_stats->unmatched_input);
    for (int member = 0; member < INPUTS_MAX; member++)
        if (input_hears_ports(look, member))
            check_port_list(look, PARAM_INPUT_PORTS + member,
                            look->live_stats->unmatched_named[member]);
    if (!is_silent_on_purpose(look))
        check_port_list(look, PARAM_JACK_OUTPUTS, look->live_stats->unmatched_output);
    for (int bus = 0; bus < buses_count(look->settings); bus++)
        check_port_list(look, PARAM_BUS_PORTS + bus, look->live_stats->unmatched_bus_ports[bus]);
}

static void check_outputs(struct look *look)
{
    const bool wants_speakers = intent_makes_sound(look->settings) ||
                                intent_has_pools(look->settings) ||
                                *settings_text(look->settings, PARAM_JACK_OUTPUTS);
    if (wants_speakers && !is_silent_on_purpose(look) && !look->live_stats->output_connections)
        warn(look, "Nothing is connected to the outputs, so clips and birds go unheard");
}

static void check_loose_speakers(struct look *look)
{
    struct layout layout;
    struct error error;
    char list[WARNING_TEXT_SIZE] = "", port[NAME_SIZE];
    int slot, speakers = 0, loose = 0;
    if (is_silent_on_purpose(look) || !look->live_stats->output_connections ||
        !layout_init(&layout, look->settings, &slot, &error))
        return;
    for (int channel = 0; channel < layout.channels; channel++) {
        if (layout.speakers[channel].role != SPEAKER_PLACED)
            continue;
        speakers++;
        if (look->live_stats->output_is_connected[channel])
            continue;
        loose++;
        snprintf(port, sizeof port, "out_%d", channel + 1);
        append(list, sizeof list, port);
    }
    /* With buses, the main outputs may be left out altogether. */
    if (loose && (loose < speakers || !buses_count(look->settings)))
        warn(look, "Speakers are not connected, %d of %d (%s)", loose, speakers, list);
}

static bool is_sent_to(const struct settings *settings, int set)
{
    for (int member = 0; member < POOLS_MAX; member++)
        if (buses_set_of(settings, PARAM_POOL_BUS + member) == set)
            return true;
    return buses_set_of(settings, PARAM_BIRD_BUS) == set;
}

static void check_loose_buses(struct look *look)
{
    struct layout layout;
    struct error error;
    char list[WARNING_TEXT_SIZE] = "";
    int slot;
    if (is_silent_on_purpose(look) || !layout_init(&layout, look->settings, &slot, &error))
        return;
    for (int set = 1; set <= buses_count(look->settings); set++) {
        bool connected = false;
        for (int channel = 0; channel < layout.channels; channel++)
            connected |= look->live_stats->output_is_connected[set * layout.channels + channel];
        if (!connected && is_sent_to(look->settings, set))
            append(list, sizeof list, buses_set_name(look->settings, set));
    }
    if (*list)
        warn(look, "Nothing is connected to a bus (%s), so its sound goes unheard", list);
}

/* Where the mute or the faders are the cause, their own warning says so. */
static void check_silence(struct look *look)
{
    char list[WARNING_TEXT_SIZE];
    const double limit_s = settings_number(look->settings, PARAM_MIX_SILENCE_WARNING);
    const bool should_sound =
        intent_makes_sound(look->settings) || intent_makes_sound(&look->config->settings);
    if (should_sound && limit_s > 0 && figures_silent_s(look->server) > limit_s &&
        !is_muted(look->settings) && !faders_silence_all(look, list))
        warn(look, "All outputs have been silent for over %g s", limit_s);
}

static void check_input(struct look *look)
{
    if (look->server->engine_stats.input_db >=
        settings_number(look->settings, PARAM_AUDIO_GATE_DB)) {
        look->health->input_heard_s = look->now_s;
        return;
    }
    if (!intent_needs_music(look->settings))
        return;
    if (!look->live_stats->input_connections && !look->server->options->input) {
        warn(look, "Nothing is connected to the inputs");
    } else if (look->now_s >
               MAX(look->health->input_heard_s, look->server->started_s) + INPUT_PAUSE_S) {
        look->remedy = "play something, or turn its source up";
        warn(look, "The input is silent");
    }
}

static void check_input_named_by(struct look *look, int slot)
{
    const char *name = settings_text(look->settings, slot);
    const char *address = parameter_of_slot(slot)->address;
    const int member = settings_input_named_by(look->settings, slot);
    if (*name && member < 0)
        warn(look, "There is no input %s, so %s takes the main input", name, address);
    else if (*name && input_hears_ports(look, member) &&
             !look->live_stats->named_connections[member])
        warn(look, "Nothing is connected to the input %s, which %s takes", name, address);
}

static void check_named_inputs(struct look *look)
{
    check_input_named_by(look, PARAM_AUDIO_HITS_FROM);
    check_input_named_by(look, PARAM_AUDIO_BEAT_FROM);
}

static void check_clipping(struct look *look)
{
    if (look->server->engine_stats.input_db > CLIPPING_DB)
        warn(look, "The input is above %d dBFS and may clip", CLIPPING_DB);
}

static void check_link(struct look *look)
{
    if (settings_integer(look->settings, PARAM_CLOCK_SEND_LINK) &&
        settings_integer(look->settings, PARAM_CLOCK_SOURCE) != CLOCK_SOURCE_LINK &&
        !look->live_stats->link_peers)
        warn(look, "Ableton Link has no peer to lead");
}

static void check_clock(struct look *look)
{
    const int state = look->server->engine_stats.clock_state;
    const int source = settings_integer(look->settings, PARAM_CLOCK_SOURCE);
    if (state == CLOCK_NO_TEMPO) {
        look->remedy = "make the DAW JACK's timebase master, and let it follow JACK's transport";
        warn(look, "No timebase master gives the transport a tempo, so the beats are at %g BPM",
             settings_number(look->settings, PARAM_CLOCK_BPM));
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_MIDI) {
        look->remedy = "connect the device with midi_inputs in [jack], and have it send its clock";
        warn(look, "No MIDI clock comes in at midi_in, so there are no beats");
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_OSC) {
        look->remedy = "start the program that sends it, at least once a bar";
        warn(look, "No /clock/sync comes in, so there are no beats");
    } else if (state == CLOCK_ABSENT && source == CLOCK_SOURCE_LINK) {
        warn(look, "The Link clock has no peer, so there are no beats");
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
            warn(look, "/clock/send_%s does nothing while the clock follows %s", clocks[i].name,
                 clocks[i].name);
}

static void check_autosave(struct look *look)
{
    const struct state_store *state_store = &look->server->state_store;
    if (state_store->stage == STATE_STORE_AT_DISK &&
        look->now_s > state_store->began_s + SLOW_DISK_S)
        warn(look, "The state folder does not answer, so autosaves and other saves are blocked");
    else if (state_store->autosave_failed &&
             settings_number(look->settings, PARAM_STATE_AUTOSAVE) > 0)
        warn(look, "The last autosave failed (%s)", state_store->autosave_error.text);
}

static void check_log(struct look *look)
{
    const struct log_writer *log_writer = look->server->log_writer;
    if (log_writer && log_writer_failed(log_writer))
        warn(look, "The log has stopped, as %s cannot be written", look->server->options->log);
}

static void check_reload(struct look *look)
{
    const struct reloader *reloader = &look->server->reloader;
    if (*reloader->refusal.text)
        warn(look, "The last reload was refused (%s)", reloader->refusal.text);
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
        append(list, sizeof list, address);
    }
    if (*list)
        warn(look, "The resumed state overrode keys of the config (%s)", list);
}

static void check_pools(struct look *look)
{
    int members[MEMBERS_MAX];
    const int count = settings_list(&look->config->settings, SCOPE_POOL, members);
    for (int i = 0; i < count; i++) {
        const struct pool *pool = &look->server->reloader.loaded_config.pools->members[members[i]];
        if (!pool->count)
            warn(look, "The pool %s has no clips", pool->name);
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
            warn(look, "The target %s is unreachable at %s",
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
        warn(look, "Sending to %s fails",
             destination->kind == DESTINATION_TARGET
                 ? look->settings->names[SCOPE_TARGET][destination->member]
                 : address);
    }
}

static void check_priority(struct look *look)
{
    if (look->live_stats->priority == 0)
        warn(look, "The audio thread is not real-time");
}

static void check_load(struct look *look)
{
    const float percent = figures_load_percent(look->server, 0.999);
    if (percent > HIGH_LOAD_PERCENT)
        warn(look, "Mixing takes up to %.0f%% of a period", percent);
}

static void check_xruns(struct look *look)
{
    const uintmax_t rise = recent_rise(look, &look->health->xruns, look->live_stats->xruns);
    if (rise)
        warn(look, "JACK has had xruns (%ju)", rise);
}

static void check_late_cues(struct look *look)
{
    const uintmax_t rise = recent_rise(look, &look->health->late_cues, look->live_stats->late_cues);
    if (rise)
        warn(look, "Sounds have started late (%ju)", rise);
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
            warn(look, "Dropped at a limit (%s, %ju)", drops[i].what, rise);
    }
}

static void check_refusals(struct look *look)
{
    const uintmax_t rise =
        recent_rise(look, &look->health->refusals, look->server->replies.refusals);
    if (rise)
        warn(look, "Messages have been refused (%ju)", rise);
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
    {"mute", ALWAYS, check_mute, "set /mix/mute to 0, or if it is meant, put mute = on in [mix]"},
    {"faders", ALWAYS, check_faders, "raise them above -60"},
    {"pattern", WHILE_PLAYING, check_patterns,
     "start its program, plug its device in, or compare it with what `jack_lsp` prints"},
    {"input", WHILE_PLAYING, check_input, "connect the music, or set inputs in [jack]"},
    {"named_input", WHILE_PLAYING, check_named_inputs,
     "give it an [input] section with ports, or connect it by hand"},
    {"outputs", WHILE_PLAYING, check_outputs, "set outputs in [jack]"},
    {"speakers", WHILE_PLAYING, check_loose_speakers,
     "connect them, or choose a layout in [mix] that fits the sound card"},
    {"buses", WHILE_PLAYING, check_loose_buses,
     "connect its ports, or name others with ports in its [bus NAME]"},
    {"silence", WHILE_PLAYING, check_silence,
     "check the pools and /bird/activity, or raise silence_warning in [mix]"},
    {"clipping", WHILE_PLAYING, check_clipping, "turn its source down"},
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
