/* Sends the counts and phases of beats, bars and phrases. A client with a negative offset is sent a
 * forecast in their place: the streams as they will be that much later. */
#include "engine/clock/beat_history.h"

_Static_assert(TARGETS_MAX <= 64, "a set of targets is a uint64_t");

struct beat_streams {
    uint64_t early_targets; /* a bit for each member */
    int forecast_count;
    /* One for each offset that the early targets have. */
    struct forecast {
        int64_t ahead_frames;
        uint64_t targets;
    } forecasts[TARGETS_MAX];
};

static struct forecast *forecast_for(struct beat_streams *streams, int64_t ahead_frames)
{
    for (int i = 0; i < streams->forecast_count; i++)
        if (streams->forecasts[i].ahead_frames == ahead_frames)
            return &streams->forecasts[i];
    struct forecast *forecast = &streams->forecasts[streams->forecast_count++];
    *forecast = (struct forecast){.ahead_frames = ahead_frames};
    return forecast;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct beat_streams *streams = self;
    streams->early_targets = 0;
    streams->forecast_count = 0;
    for (int member = 0; member < TARGETS_MAX; member++) {
        const float offset_ms = settings_number(hop->settings, PARAM_TARGET_OFFSET_MS + member);
        const int64_t ahead_frames = hop_frames(hop, -offset_ms / 1000.0);
        if (!settings_target_is_on(hop->settings, member) || ahead_frames <= 0)
            continue;
        forecast_for(streams, ahead_frames)->targets |= UINT64_C(1) << member;
        streams->early_targets |= UINT64_C(1) << member;
    }
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct beat_streams *streams = self;
    struct event on_time = {.frame = frame, .skipped_targets = streams->early_targets};
    for (int group = 0; group < OFFSET_GROUPS_MAX; group++) {
        const int offset_ms = hop->demand.offsets_ms[group];
        if (offset_ms >= 0)
            continue;
        const struct event early = {.frame = frame,
                                    .skipped_targets = UINT64_MAX,
                                    .skipped_groups = (uint16_t) ~(1U << group),
                                    .is_forecast = true};
        beat_history_stream(hop->beats.history, hop, frame + hop_frames(hop, -offset_ms / 1000.0),
                            early, outbox);
        on_time.skipped_groups |= 1U << group;
    }
    beat_history_stream(hop->beats.history, hop, frame, on_time, outbox);
    for (int i = 0; i < streams->forecast_count; i++) {
        const struct forecast *forecast = &streams->forecasts[i];
        const struct event early = {.frame = frame,
                                    .skipped_targets = ~forecast->targets,
                                    .skipped_groups = UINT16_MAX,
                                    .is_forecast = true};
        beat_history_stream(hop->beats.history, hop, frame + forecast->ahead_frames, early, outbox);
    }
}

const struct part beat_streams_part = {.bytes = sizeof(struct beat_streams),
                                       .refresh_on = {"/target"},
                                       .refresh = refresh,
                                       .stream = stream};
