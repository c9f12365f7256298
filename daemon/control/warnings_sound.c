#include "control/warnings_sound.h"

#include <string.h>

#include "base/numbers.h"
#include "control/figures.h"
#include "control/intent.h"
#include "schema/buses.h"
#include "schema/layout.h"

enum {
    INPUT_PAUSE_S = 10, /* a gap between tracks is no fault */
    CLIPPING_DB = -1,
    LIVE_MICROPHONE_DB = -90, /* an empty room is quieter than the gate, and is no fault */
};

static bool is_muted(const struct settings *settings)
{
    return settings_integer(settings, PARAM_MIX_MUTE);
}

/* Whether the opening hours have brought a scene that mutes. */
static bool is_closed(const struct look *look)
{
    const struct event *change = retained_last(&look->server->router.retained, SENT_SCENE_CHANGE);
    if (!change || settings_integer(look->settings, PARAM_SCENE_ADVANCE) != SCENE_ADVANCE_HOUR)
        return false;
    const int member = settings_find(&look->config->settings, SCOPE_SCENE, change->name);
    const struct scene *scene = member >= 0 ? &look->config->scenes[member] : NULL;
    for (int i = 0; scene && i < scene->count; i++)
        if (scene->values[i].slot == PARAM_MIX_MUTE)
            return scene->values[i].value.number != 0;
    return false;
}

void warnings_check_mute(struct look *look)
{
    if (is_muted(look->settings) && !is_muted(&look->config->settings) && !is_closed(look))
        look_warn(look, "The output is muted");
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
        warnings_append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_GAIN_DB)->address);
    if (!one_is_heard && clips_off)
        warnings_append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_CLIPS_DB)->address);
    if (!one_is_heard && birds_off)
        warnings_append(list, WARNING_TEXT_SIZE, parameter_of_slot(PARAM_MIX_BIRDS_DB)->address);
    return *list != '\0';
}

/* A show that its config mutes has no use for speakers. */
static bool is_silent_on_purpose(const struct look *look)
{
    return is_muted(look->settings) && is_muted(&look->config->settings);
}

void warnings_check_faders(struct look *look)
{
    char list[WARNING_TEXT_SIZE];
    if (!is_silent_on_purpose(look) && faders_silence_all(look, list))
        look_warn(look, "Nothing can be heard, as the faders are off (%s)", list);
}

static void check_port_list(const struct look *look, int slot, struct unmatched_item item)
{
    const char *list = settings_text(look->settings, slot);
    if (!item.length || (size_t)item.start + item.length > strlen(list))
        return;
    char address[ADDRESS_SIZE];
    settings_address(look->settings, slot, address);
    look_warn(look, "No port matches %.*s, in %s", item.length, list + item.start, address);
}

static bool input_hears_ports(const struct look *look, int member)
{
    const char *name = look->settings->names[SCOPE_INPUT][member];
    return *name && named_files_find(&look->server->options->named_files, name) < 0;
}

void warnings_check_patterns(struct look *look)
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

void warnings_check_outputs(struct look *look)
{
    const bool wants_speakers = intent_makes_sound(look->settings) ||
                                intent_has_pools(look->settings) ||
                                *settings_text(look->settings, PARAM_JACK_OUTPUTS);
    if (wants_speakers && !is_silent_on_purpose(look) && !look->live_stats->output_connections)
        look_warn(look, "Nothing is connected to the outputs, so clips and birds go unheard");
}

void warnings_check_loose_speakers(struct look *look)
{
    struct layout layout;
    struct error error;
    char list[WARNING_TEXT_SIZE] = "", port[NAME_SIZE];
    int slot, speakers = 0, loose = 0;
    if (is_silent_on_purpose(look) || !look->live_stats->output_connections ||
        !layout_init(&layout, look->settings, &slot, &error))
        return;
    const bool feeds_lfe = settings_number(look->settings, PARAM_MIX_CROSSOVER_HZ) > 0;
    for (int channel = 0; channel < layout.channels; channel++) {
        const enum speaker_role role = layout.speakers[channel].role;
        if (role == SPEAKER_OFF || (role == SPEAKER_LFE && !feeds_lfe))
            continue;
        speakers++;
        if (look->live_stats->output_is_connected[channel])
            continue;
        loose++;
        snprintf(port, sizeof port, "out_%d", channel + 1);
        warnings_append(list, sizeof list, port);
    }
    /* With buses, the main outputs may be left out altogether. */
    if (loose && (loose < speakers || !buses_count(look->settings)))
        look_warn(look, "Speakers are not connected, %d of %d (%s)", loose, speakers, list);
}

static bool is_sent_to(const struct settings *settings, int set)
{
    for (int member = 0; member < POOLS_MAX; member++)
        if (buses_set_of(settings, PARAM_POOL_BUS + member) == set)
            return true;
    return buses_set_of(settings, PARAM_BIRD_BUS) == set;
}

void warnings_check_loose_buses(struct look *look)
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
            warnings_append(list, sizeof list, buses_set_name(look->settings, set));
    }
    if (*list)
        look_warn(look, "Nothing is connected to a bus (%s), so its sound goes unheard", list);
}

/* Where the mute or the faders are the cause, their own warning says so. */
void warnings_check_silence(struct look *look)
{
    char list[WARNING_TEXT_SIZE];
    const double limit_s = settings_number(look->settings, PARAM_MIX_SILENCE_WARNING);
    const bool should_sound =
        intent_makes_sound(look->settings) || intent_makes_sound(&look->config->settings);
    if (should_sound && limit_s > 0 && figures_silent_s(look->server) > limit_s &&
        !is_muted(look->settings) && !faders_silence_all(look, list))
        look_warn(look, "All outputs have been silent for over %g s", limit_s);
}

void warnings_check_input(struct look *look)
{
    const bool is_room = settings_integer(look->settings, PARAM_AUDIO_SOURCE) == AUDIO_SOURCE_ROOM;
    const float least_db =
        is_room ? LIVE_MICROPHONE_DB : settings_number(look->settings, PARAM_AUDIO_GATE_DB);
    if (look->server->engine_stats.input_db >= least_db) {
        look->health->input_heard_s = look->now_s;
        return;
    }
    if (!intent_needs_music(look->settings))
        return;
    if (!look->live_stats->input_connections && !look->server->options->input) {
        look_warn(look, "Nothing is connected to the inputs");
    } else if (look->now_s >
               MAX(look->health->input_heard_s, look->server->started_s) + INPUT_PAUSE_S) {
        look->remedy = is_room ? "check the microphone, its cable and its phantom power"
                               : "play something, or turn its source up";
        look_warn(look, "The input is silent");
    }
}

static void check_input_named_by(struct look *look, int slot)
{
    const char *name = settings_text(look->settings, slot);
    const char *address = parameter_of_slot(slot)->address;
    const int member = settings_input_named_by(look->settings, slot);
    if (*name && member < 0)
        look_warn(look, "There is no input %s, so %s takes the main input", name, address);
    else if (*name && input_hears_ports(look, member) &&
             !look->live_stats->named_connections[member])
        look_warn(look, "Nothing is connected to the input %s, which %s takes", name, address);
}

void warnings_check_named_inputs(struct look *look)
{
    check_input_named_by(look, PARAM_AUDIO_HITS_FROM);
    check_input_named_by(look, PARAM_AUDIO_BEAT_FROM);
}

void warnings_check_clipping(struct look *look)
{
    if (look->server->engine_stats.input_db > CLIPPING_DB)
        look_warn(look, "The input is above %d dBFS and may clip", CLIPPING_DB);
}
