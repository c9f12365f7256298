#include "control/status.h"

#include "base/numbers.h"

#define BYTES_PER_MEGABYTE (1024.0 * 1024.0)

#define REPORT(row, ...) \
    post_reply_event(&hub->post, peer, &(struct event){.sent = SENT_REPORT_##row, __VA_ARGS__})

static float counter(uint64_t count)
{
    return (float)(count % COUNTER_WRAP);
}

/* The upper edge of the bin below which that share of all callbacks lies. */
static float load_percent(const struct health *health, double share)
{
    uint64_t counts[LOAD_BINS], total = 0, below = 0;
    for (int bin = 0; bin < LOAD_BINS; bin++)
        total += counts[bin] = health->load_counts[bin];
    for (int bin = 0; total && bin < LOAD_BINS; bin++) {
        below += counts[bin];
        if ((double)below >= share * (double)total)
            return 100 * exp2f((float)(bin + 1) / LOAD_BINS_PER_OCTAVE - LOAD_OCTAVES_BELOW_FULL);
    }
    return 0;
}

static void report_jack(struct hub *hub, const struct peer *peer)
{
    const struct health *health = &hub->health;
    REPORT(JACK, .texts = {jack_state_name(health->state)});
    REPORT(RATE, .numbers = {hub->post.rate_hz});
    REPORT(PERIOD, .numbers = {health->period_frames});
    REPORT(PRIORITY, .numbers = {health->priority});
    REPORT(LEAD_MS, .numbers = {1000.0 * health->lead_frames / hub->post.rate_hz});
    REPORT(INPUT_DB, .numbers = {hub->tally.input_db});
    REPORT(CONNECTIONS, .numbers = {health->input_connections, health->output_connections});
    REPORT(XRUNS, .numbers = {counter(health->xruns)});
    REPORT(LOAD, .numbers = {load_percent(health, 0.5), load_percent(health, 0.999),
                             load_percent(health, 1)});
    REPORT(LATE_CUES, .numbers = {counter(health->late_cues)});
}

static void report_drops(struct hub *hub, const struct peer *peer)
{
    const struct {
        const char *what;
        uint64_t count;
    } drops[] = {
        {"input", hub->health.input_drops},
        {"commands", ring_drops(hub->commands)},
        {"events", ring_drops(hub->engine.events) + schedule_drops(hub->post.schedule)},
        {"cues", ring_drops(hub->engine.cues)},
        {"voices", hub->tally.voices_dropped},
        {"spawns", hub->tally.spawns_skipped},
        {"replies", hub->post.reply_drops},
        {"log", hub->recorder ? recorder_drops(hub->recorder) : 0},
    };
    for (int i = 0; i < COUNT_OF(drops); i++)
        REPORT(DROPS, .texts = {drops[i].what}, .numbers = {counter(drops[i].count)});
    REPORT(REFUSED, .numbers = {counter(hub->refused)});
}

static void report_pools(struct hub *hub, const struct peer *peer)
{
    int members[MEMBERS_MAX];
    const int count = settings_list(&hub->reloads.show.config->settings, SCOPE_POOL, members);
    for (int i = 0; i < count; i++) {
        const struct pool *pool = &hub->reloads.show.pools->members[members[i]];
        REPORT(POOL, .texts = {pool->name},
               .numbers = {pool->count, (double)pool->bytes / BYTES_PER_MEGABYTE});
    }
    REPORT(CLIP_MEMORY,
           .numbers = {(double)clip_store_bytes(hub->reloads.store) / BYTES_PER_MEGABYTE});
}

static void report_client(struct hub *hub, const struct peer *peer, const char *name,
                          const char *address, const char *state, uint64_t drops)
{
    struct event event = {
        .sent = SENT_REPORT_CLIENT, .texts = {name, address}, .numbers = {counter(drops)}};
    snprintf(event.name, sizeof event.name, "%s", state);
    post_reply_event(&hub->post, peer, &event);
}

static void report_clients(struct hub *hub, const struct peer *peer)
{
    const struct settings *settings = &hub->settings;
    char address[HOST_SIZE + PEER_TEXT_SIZE];
    bool has_outlet[TARGETS_MAX] = {false};
    for (int i = 0; i < hub->post.count; i++) {
        const struct outlet *outlet = hub->post.outlets[i];
        const bool is_target = outlet->kind == OUTLET_TARGET;
        if (outlet->kind == OUTLET_LOG)
            continue;
        has_outlet[outlet->member] |= is_target;
        peer_format(&outlet->destination, address);
        report_client(hub, peer, is_target ? settings->names[SCOPE_TARGET][outlet->member] : "",
                      address, outlet->error ? "failing" : "sending", outlet->drops);
    }
    for (int member = 0; member < TARGETS_MAX; member++) {
        if (!settings_has(settings, SCOPE_TARGET, member) || has_outlet[member])
            continue;
        const bool enabled =
            hub->post.socket >= 0 && settings_integer(settings, PARAM_TARGET_ENABLED + member);
        snprintf(address, sizeof address, "%s:%d",
                 settings_text(settings, PARAM_TARGET_HOST + member),
                 settings_integer(settings, PARAM_TARGET_PORT + member));
        report_client(hub, peer, settings->names[SCOPE_TARGET][member], address,
                      enabled ? "unreachable" : "off", 0);
    }
}

void report_status(struct hub *hub, const struct peer *peer)
{
    REPORT(VERSION, .texts = {PACKAGE_VERSION});
    REPORT(UPTIME, .numbers = {hub->post.steady_seconds - hub->started_seconds});
    report_jack(hub, peer);
    report_drops(hub, peer);
    REPORT(VOICES, .numbers = {hub->tally.voices_sounding});
    REPORT(SPHERES, .numbers = {hub->tally.spheres_alive});
    report_pools(hub, peer);
    report_clients(hub, peer);
}

void report_names(struct hub *hub, const struct peer *peer)
{
    static const enum sent_id rows[SCOPE_COUNT] = {[SCOPE_POOL] = SENT_LIST_POOL,
                                                   [SCOPE_TARGET] = SENT_LIST_TARGET,
                                                   [SCOPE_BIOME] = SENT_LIST_BIOME,
                                                   [SCOPE_SCENE] = SENT_LIST_SCENE};
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++) {
        int members[MEMBERS_MAX];
        const int count = settings_list(&hub->settings, scope, members);
        for (int i = 0; i < count; i++)
            post_reply_event(&hub->post, peer,
                             &(struct event){.sent = rows[scope],
                                             .texts = {hub->settings.names[scope][members[i]]}});
    }
}
