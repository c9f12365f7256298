#include "engine/height.h"

#include "engine/tween.h"

_Static_assert(HEIGHT_PULSE_SOURCE_BUILD - HEIGHT_PULSE_SOURCE_LEVEL == SIGNAL_BUILD,
               "the choices from `level` on are the signals");

static struct faders fader_goals(const struct settings *settings)
{
    return (struct faders){.pulse = settings_number(settings, PARAM_HEIGHT_PULSE),
                           .hold = settings_number(settings, PARAM_HEIGHT_FREEZE),
                           .override = settings_number(settings, PARAM_HEIGHT_OVERRIDE),
                           .manual = settings_number(settings, PARAM_HEIGHT_MANUAL),
                           .fade = settings_number(settings, PARAM_HEIGHT_FADE)};
}

void height_init(struct height *height, const struct settings *settings, float rise)
{
    *height = (struct height){.faders = fader_goals(settings), .held = rise};
}

void height_move_faders(struct height *height, const struct settings *settings)
{
    const struct faders goal = fader_goals(settings), was = height->faders;
    if (goal.hold > 0 && !height->frozen)
        height->held = height->latest;
    height->frozen = goal.hold > 0;
    height->faders = (struct faders){.pulse = slew(was.pulse, goal.pulse),
                                     .hold = height->frozen ? 1 : slew(was.hold, 0),
                                     .override = slew(was.override, goal.override),
                                     .manual = slew(was.manual, goal.manual),
                                     .fade = slew(was.fade, goal.fade)};
}

static float pulse_now(const struct hop *hop)
{
    const int source = settings_integer(hop->settings, PARAM_HEIGHT_PULSE_SOURCE);
    if (source == HEIGHT_PULSE_SOURCE_BEAT)
        return hop->beats.pulse;
    return heard_signal(&hop->heard, source - HEIGHT_PULSE_SOURCE_LEVEL);
}

static float with_added(const struct hop *hop, float scale)
{
    const float added = settings_number(hop->settings, PARAM_HEIGHT_ADD);
    return CLAMP(scale + added, 0.0f, 1.0f);
}

static float pulse_and_freeze(const struct height *height, const struct hop *hop, float rise)
{
    const float pulsing = crossfade(rise, pulse_now(hop), height->faders.pulse);
    return crossfade(with_added(hop, pulsing), height->held, height->faders.hold);
}

static float override_and_fade(const struct faders *faders, const struct hop *hop, float scale)
{
    scale =
        crossfade(scale, with_added(hop, faders->manual), faders->override) * (1 - faders->fade);
    return CLAMP(scale, 0.0f, 1.0f);
}

float height_of_rise(const struct height *height, const struct hop *hop, float rise)
{
    return override_and_fade(&height->faders, hop, pulse_and_freeze(height, hop, rise));
}

float height_update(struct height *height, const struct hop *hop, float rise)
{
    height->latest = pulse_and_freeze(height, hop, rise);
    return override_and_fade(&height->faders, hop, height->latest);
}

void height_save(const struct height *height, struct archive *archive)
{
    archive_put_number(archive, height->held);
    archive_put_number(archive, height->frozen);
    archive_put_number(archive, height->faders.pulse);
    archive_put_number(archive, height->faders.hold);
    archive_put_number(archive, height->faders.override);
    archive_put_number(archive, height->faders.manual);
    archive_put_number(archive, height->faders.fade);
}

void height_load(struct height *height, const struct settings *settings, struct record *record)
{
    const struct faders goal = fader_goals(settings);
    height->held = (float)record_number(record, 0, 1, 0);
    height->frozen = record_number(record, 0, 1, 0) > 0;
    height->faders.pulse = (float)record_number(record, 0, 1, goal.pulse);
    height->faders.hold = (float)record_number(record, 0, 1, 0);
    height->faders.override = (float)record_number(record, 0, 1, goal.override);
    height->faders.manual = (float)record_number(record, 0, 1, goal.manual);
    height->faders.fade = (float)record_number(record, 0, 1, goal.fade);
}
