/* terrasong monitor: the world live, as a picture in a terminal and as plain lines elsewhere. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "cli/connect.h"
#include "cli/dashboard.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/verbs.h"
#include "net/received.h"
#include "schema/command.h"

#define FRAME_S (1.0 / 25)
/* Each question makes a /done that this host's other clients see too, so they are kept few. */
#define STATUS_S 1.0
#define SPECIES_NAME_S 60.0

struct monitor {
    struct daemon_client client;
    struct world_state world;
    struct screen screen;
    bool plain, away;
    int write_error;
    double status_s, name_s[SPECIES_MAX];     /* when each was last asked for */
    struct error refusal;                     /* "" unless the subscription failed */
    char printed_alert[sizeof(struct error)]; /* the alert last printed */
};

static void print_event(const struct world_state *world, int id, const struct message *message)
{
    if (id == SENT_BEAT_TICK)
        print_line("beat %d (%d of the bar)  %.1f BPM  height %.2f  colour #%06x  intensity %.2f  "
                   "build %.2f",
                   count_at(message, 0), count_at(message, 1), received_number(message, 2),
                   world->streams[SENT_TERRAIN_HEIGHT][0],
                   style_of_colour(world->streams[SENT_PALETTE_MAIN]),
                   world->streams[SENT_AUDIO_INTENSITY][0], world->streams[SENT_AUDIO_BUILD][0]);
    else if (id == SENT_CLIP_START)
        print_line("clip %s  %s  %.1f s", received_text(message, 0), received_text(message, 1),
                   received_number(message, 2));
    else if (id == SENT_BIRD_SONG)
        print_line("song of species %d, bird %d  %.1f s", count_at(message, 0),
                   count_at(message, 1), received_number(message, 2));
    else if (id == SENT_SPAWN_NEW)
        print_line("spawn %d at %.1f %.1f %.1f  radius %.2f", count_at(message, 0),
                   received_number(message, 1), received_number(message, 2),
                   received_number(message, 3), received_number(message, 4));
    else if (id == SENT_LAYER_CHANGE)
        print_line("layer %d", count_at(message, 0));
    else if (id == SENT_AUDIO_DROP)
        print_line("drop %d  strength %.2f", count_at(message, 1), received_number(message, 0));
    else if (id == SENT_AUDIO_SECTION)
        print_line("section %d  strength %.2f", count_at(message, 1), received_number(message, 0));
    else if (id == SENT_AUDIO_TRACK)
        print_line("track %d", count_at(message, 0));
    else if (id == SENT_SCENE_CHANGE)
        print_line("scene %s", received_text(message, 0));
}

static void ask_species_name(struct monitor *monitor, int species, double now)
{
    struct message question;
    if (now < monitor->name_s[species])
        return;
    monitor->name_s[species] = now + SPECIES_NAME_S;
    message_init(&question, command_rows[COMMAND_BIRD_LOOK].address);
    message_add_integer(&question, species);
    daemon_client_send(&monitor->client, &question);
}

static void note_write_error(struct monitor *monitor)
{
    if (ferror(stdout) && !monitor->write_error)
        monitor->write_error = errno;
}

static bool handle_message(void *context, const struct message *message)
{
    struct monitor *monitor = context;
    const double now = monitor->client.received_s;
    const int id = sent_find(message->address);
    world_state_update(&monitor->world, message, now);
    received_is_fail(message, "/subscribe", &monitor->refusal);
    if (received_is_done(message, "/subscribe")) { /* new, so the daemon may be new too */
        *monitor->refusal.text = '\0';
        monitor->status_s = 0;
        memset(monitor->name_s, 0, sizeof monitor->name_s);
    }
    if (monitor->plain)
        print_event(&monitor->world, id, message);
    else if (id == SENT_BIRD_SONG)
        ask_species_name(monitor, count_at(message, 0) % SPECIES_MAX, now);
    note_write_error(monitor);
    /* A beat is drawn at once, not at the next frame. */
    return id == SENT_BEAT_TICK;
}

/* Keeps up with the daemon's and JACK's comings and goings; NULL while both are there. */
static const char *find_alert(struct monitor *monitor, double now, struct error *words)
{
    struct world_state *world = &monitor->world;
    const bool was_away = monitor->away;
    monitor->away = daemon_client_is_silent(&monitor->client);
    if (monitor->away) {
        if (!was_away)
            memset(world, 0, sizeof *world);
        error_set(words, "The daemon at %s is away; waiting for it", monitor->client.name);
        return words->text;
    }
    const char *alert = report_explain_jack(world->jack_state);
    const bool unsure = alert || now - world->stream_s > STREAMS_LOST_S;
    if (monitor->status_s == 0 || (unsure && now > monitor->status_s)) {
        daemon_client_send_text(&monitor->client, "/status", NULL);
        monitor->status_s = now + STATUS_S;
    }
    return *monitor->refusal.text ? monitor->refusal.text : alert;
}

static void print_alert(struct monitor *monitor, const char *alert)
{
    if (strcmp(monitor->printed_alert, alert ? alert : "") == 0)
        return;
    print_line("%s", alert ? alert : "The daemon is running");
    snprintf(monitor->printed_alert, sizeof monitor->printed_alert, "%s", alert ? alert : "");
}

static void run(struct monitor *monitor, const char *note, double end_s)
{
    while (!signals_stop_came() && !monitor->write_error && monotonic_seconds() < end_s) {
        struct error words;
        daemon_client_read(&monitor->client, FRAME_S, handle_message, monitor);
        const double now = monotonic_seconds();
        const char *alert = find_alert(monitor, now, &words);
        if (monitor->plain) {
            print_alert(monitor, alert);
            note_write_error(monitor);
            continue;
        }
        if (screen_wants_quit())
            return;
        world_state_expire(&monitor->world, now);
        screen_begin(&monitor->screen);
        const struct dashboard dashboard = {.screen = &monitor->screen,
                                            .world = &monitor->world,
                                            .daemon_name = monitor->client.name,
                                            .note = note,
                                            .alert = alert,
                                            .now_s = now};
        dashboard_draw(&dashboard);
        screen_show(&monitor->screen);
        note_write_error(monitor);
    }
}

bool verb_monitor(const struct invocation *invocation, struct error *error)
{
    /* Not all of /audio: the daemon works out its costly streams only for those who take them. */
    static const char prefixes[] =
        "/audio/active /audio/level /audio/energy /audio/intensity /audio/build /audio/band "
        "/audio/pulse /audio/drop /audio/section /audio/track /beat /bar /terrain/height "
        "/terrain/profile /palette /day/phase /layer /scene/change /clip /bird/song /spawn/new "
        "/spawn/end /done";
    struct filter shown = {0};
    if (!filter_add(&shown, prefixes, error))
        return false;
    const char *note = invocation->texts[OPTION_NOTE];
    struct monitor *monitor = calloc(1, sizeof *monitor);
    if (!monitor)
        return error_set(error, "out of memory");
    if (!connect_and_ping(&monitor->client, invocation, error)) {
        free(monitor);
        return false;
    }
    monitor->plain = invocation->texts[OPTION_PLAIN] || !screen_is_possible();
    signals_catch_stop();
    daemon_client_subscribe(&monitor->client, &shown);
    if (monitor->plain)
        setvbuf(stdout, NULL, _IOLBF, 0);
    else
        screen_open(&monitor->screen);
    if (monitor->plain && note)
        print_line("%s", note);
    note_write_error(monitor);
    run(monitor, note, monotonic_seconds() + invocation->numbers[OPTION_SECONDS]);
    if (!monitor->plain)
        screen_close();
    daemon_client_close(&monitor->client);
    const bool done = output_was_written(monitor->write_error, error);
    free(monitor);
    return done;
}
