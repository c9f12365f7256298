#include "run/render.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/log.h"
#include "base/monotonic.h"
#include "base/numbers.h"
#include "base/path.h"
#include "control/requests.h"
#include "files/sofa.h"
#include "files/sound_reader.h"
#include "mixer/mixer.h"
#include "run/render_files.h"
#include "run/render_inputs.h"
#include "run/wall_clock.h"
#include "schema/buses.h"

enum { HOPS_PER_READ = 32, HOPS_PER_PROGRESS_CHECK = 256 };

_Static_assert((int)HOP_FRAMES_MAX <= PERIOD_FRAMES_MAX, "a hop can be mixed as one period");

#define PROGRESS_INTERVAL_S 0.2

struct render {
    const struct options *options;
    struct server *server;
    struct engine *engine;
    int64_t end_frame; /* INT64_MAX until the input's end shows it */
    int next_line;
    bool warned_of_clock[CLOCK_SOURCE_COUNT];

    struct sound_reader *reader; /* NULL once the input has ended */
    int input_offset, input_frames;
    float input[2][HOPS_PER_READ * HOP_FRAMES_MAX];
    struct render_inputs named_inputs;

    struct mixer *mixer;
    struct render_files files;
    int64_t mixed_frames;
    float output[OUTPUTS_MAX][PERIOD_FRAMES_MAX];
    float *outputs[OUTPUTS_MAX];
    int channels, output_count; /* of the layout; of the main outputs and all buses */
    struct feeds played;

    bool shows_progress;
    double expected_s, shown_s;
};

static volatile sig_atomic_t interrupted;
static atomic_bool *_Atomic abandon_flag;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
    atomic_bool *flag = abandon_flag;
    if (flag)
        *flag = true;
}

/* An interruption ends this load, and any later one that a script asks for. */
static bool load(struct server *server, struct error *error)
{
    abandon_flag = clip_store_abandon_flag(server->reloader.store);
    if (!interrupted && server_load(server, error))
        return true;
    if (interrupted)
        error_set(error, "interrupted while the pools were loading; nothing was rendered");
    return false;
}

static bool open_input(struct render *render, struct error *error)
{
    const struct options *options = render->options;
    const bool has_duration = options->duration_s >= 0;
    render->end_frame = has_duration ? llround(options->duration_s * options->rate_hz) : INT64_MAX;
    render->reader =
        options->input ? sound_reader_open(options->input, options->rate_hz, error) : NULL;
    if (options->input && !render->reader)
        return error_locate(error, "%s", options->input);
    if (!render_inputs_open(&render->named_inputs, &options->named_files, options->rate_hz, error))
        return false;
    if (has_duration)
        render->expected_s = options->duration_s;
    else if (render->reader)
        render->expected_s = sound_reader_claimed_seconds(render->reader);
    else
        render->expected_s = render_inputs_claimed_seconds(&render->named_inputs);
    return true;
}

/* It starts at `mixed_frames`. */
static bool make_mixer(struct render *render, const struct config *config, struct error *error)
{
    const int rate_hz = render->options->rate_hz, bus_count = buses_count(&config->settings);
    struct layout layout;
    struct hrtf *head = NULL;
    if (!output_layout_load(config, rate_hz, &layout, &head, error))
        return false;
    for (int i = 0; i < OUTPUTS_MAX; i++)
        render->outputs[i] = render->output[i];
    render->channels = layout.channels;
    render->output_count = (1 + bus_count) * layout.channels;
    render->mixer = mixer_new(&layout, head, rate_hz, render->mixed_frames, bus_count);
    sofa_free(head);
    return render->mixer || error_set(error, "out of memory");
}

/* A room that is chosen later must hear the clips that began before, as it would with --out. */
static bool script_names_source(const struct script *script)
{
    for (int line = 0; line < script->count; line++)
        if (strstr(script->lines[line].text, parameter_of_slot(PARAM_AUDIO_SOURCE)->address))
            return true;
    return false;
}

static bool open_output(struct render *render, const struct config *config, struct error *error)
{
    const struct options *options = render->options;
    struct layout layout;
    const bool writes_sound = options->out || options->stems;
    if (!writes_sound && !script_names_source(&render->server->script))
        return output_layout_load(config, options->rate_hz, &layout, NULL, error);
    if (!make_mixer(render, config, error))
        return false;
    if (!writes_sound)
        return true;
    if (path_same_file(options->out, options->log))
        return error_set(error, "--out and --log are one file, %s; give two", options->out);
    return render_files_open(&render->files, options, &config->settings, render->channels,
                             render->expected_s, error);
}

/* Makes sure that the next hop of input is at `input_offset`. Silence follows the file's end. */
static bool read_input(struct render *render, struct error *error)
{
    const int wanted = HOPS_PER_READ * engine_hop_frames(render->engine);
    if (render->input_offset < render->input_frames)
        return true;
    const int given = render->reader ? sound_reader_read(render->reader, render->input[0],
                                                         render->input[1], wanted, error)
                                     : 0;
    if (given < 0)
        return error_locate(error, "%s", render->options->input);
    if (given < wanted && render->reader) {
        sound_reader_close(render->reader);
        render->reader = NULL;
        if (render->options->duration_s < 0)
            render->end_frame = engine_now(render->engine) + given;
    }
    for (int channel = 0; channel < 2; channel++)
        memset(render->input[channel] + given, 0, (wanted - given) * sizeof(float));
    render->input_offset = 0;
    render->input_frames = wanted;
    return true;
}

/* With neither a duration nor a main input, the render is as long as the longest of these. */
static bool read_named_inputs(struct render *render, struct error *error)
{
    const int wanted = engine_hop_frames(render->engine);
    const int given = render_inputs_read(&render->named_inputs, wanted, error);
    if (given < wanted && !render->options->input && render->end_frame == INT64_MAX)
        render->end_frame = engine_now(render->engine) + given;
    return given >= 0;
}

/* Lets the server and the engine answer each other until neither has more to say. */
static void settle(struct render *render)
{
    struct server *server = render->server;
    do {
        for (const struct command *command; (command = ring_peek(server->commands));) {
            engine_handle_command(render->engine, command);
            ring_skip(server->commands);
            server_collect(server);
        }
        server_poll(server);
    } while (server_collect(server) || requests_take_gestures(server) ||
             ring_peek(server->commands));
}

static void take_script_line(void *context, const struct message *message)
{
    struct render *render = context;
    if (!render->server->quit)
        requests_take(render->server, &(struct peer){.kind = PEER_SCRIPT}, message);
    settle(render);
}

static bool mix(struct render *render, int frames, struct error *error)
{
    mixer_run(render->mixer, render->server->engine.cues, NULL, NULL, render->outputs, frames);
    render->mixed_frames += frames;
    return render_files_write(&render->files, render->outputs, frames, error);
}

/* Mixes whole periods up to a frame, or all that is left of them at the end. */
static bool mix_until(struct render *render, int64_t frame, struct error *error)
{
    struct ring *cues = render->server->engine.cues;
    const int period = render->options->period_frames;
    const int least = frame >= render->end_frame ? 1 : period;
    while (!render->mixer && ring_peek(cues))
        ring_skip(cues);
    for (frame = MIN(frame, render->end_frame);
         render->mixer && frame - render->mixed_frames >= least;)
        if (!mix(render, (int)MIN(period, frame - render->mixed_frames), error))
            return false;
    return true;
}

/* Mixes the coming hop before the engine hears it, as happens live, whatever the period. Its cues
 * were decided a lead ago. */
static bool feed_played(struct render *render, struct error *error)
{
    const int64_t now = engine_now(render->engine);
    const int hop = engine_hop_frames(render->engine);
    const int frames = (int)MIN(hop, render->end_frame - now);
    if (!render->mixer) {
        render->mixed_frames = now;
        if (!make_mixer(render, render->server->reloader.first_config, error))
            return false;
    }
    if (render->mixed_frames < now && !mix(render, (int)(now - render->mixed_frames), error))
        return false;
    if (!mix(render, frames, error))
        return false;
    render->played.count = feeds_count(render->output_count);
    for (int feed = 0; feed < render->played.count; feed++)
        feeds_fold(render->played.samples[feed], feed, render->outputs, render->output_count,
                   frames);
    engine_feed_played(render->engine, &render->played);
    return true;
}

static void show_progress(struct render *render, double seconds)
{
    if (monotonic_seconds() < render->shown_s + PROGRESS_INTERVAL_S)
        return;
    render->shown_s = monotonic_seconds();
    fprintf(stderr, "rendering: %d:%02d", (int)(seconds / 60), (int)fmod(seconds, 60));
    if (render->expected_s > 0)
        fprintf(stderr, ", %d %%", (int)MIN(100 * seconds / render->expected_s, 100));
    fputs("\033[K\r", stderr);
}

/* When pools may be freed must not depend on the period, so the longest one is assumed. */
static void set_time(struct render *render)
{
    const int64_t now = engine_now(render->engine);
    const double rate = render->options->rate_hz;
    struct server_time *time = &render->server->time;
    time->frame = now;
    time->steady_s = (double)now / rate;
    time->played_s = (double)(now - PERIOD_FRAMES_MAX) / rate;
}

static void warn_of_missing_clock(struct render *render)
{
    static const char *const missing[CLOCK_SOURCE_COUNT] = {
        [CLOCK_SOURCE_TRANSPORT] = "JACK transport",
        [CLOCK_SOURCE_LINK] = "Link session",
        [CLOCK_SOURCE_MIDI] = "MIDI clock",
        [CLOCK_SOURCE_OSC] = "/clock/sync without a --script"};
    const int source = settings_integer(engine_settings(render->engine), PARAM_CLOCK_SOURCE);
    if (!missing[source] || render->warned_of_clock[source] ||
        (source == CLOCK_SOURCE_OSC && render->options->script))
        return;
    render->warned_of_clock[source] = true;
    log_print(
        LOG_LEVEL_WARNING,
        "a render has no %s, so that clock gives no beats; set /clock/source to audio or fixed",
        missing[source]);
}

static bool run_hops(struct render *render, struct error *error)
{
    struct server *server = render->server;
    const int hop = engine_hop_frames(render->engine);
    for (int64_t now = 0; !server->log_writer || !log_writer_failed(server->log_writer);
         now += hop) {
        if (!read_input(render, error) || !read_named_inputs(render, error))
            return false;
        if (now >= render->end_frame)
            break;
        settle(render);
        script_play(&server->script, &render->next_line, server->time.steady_s, take_script_line,
                    render);
        if (server->quit || interrupted) {
            render->end_frame = now;
            break;
        }
        warn_of_missing_clock(render);
        router_release(&server->router, MIN(now + hop, render->end_frame));
        render_inputs_feed(&render->named_inputs, render->engine);
        if (engine_wants_played(render->engine) && !feed_played(render, error))
            return false;
        engine_hop(render->engine, render->input[0] + render->input_offset,
                   render->input[1] + render->input_offset);
        render->input_offset += hop;
        set_time(render);
        if (!mix_until(render, now + hop, error))
            return false;
        if (render->shows_progress && now / hop % HOPS_PER_PROGRESS_CHECK == 0)
            show_progress(render, server->time.steady_s);
    }
    return mix_until(render, MIN(render->end_frame, engine_now(render->engine)), error);
}

static bool run(struct render *render, struct config *config, struct error *error)
{
    const struct options *options = render->options;
    if (!open_input(render, error)) {
        config_free(config);
        return false;
    }
    struct server *server = render->server =
        server_new(options, config, options->rate_hz, -1, WORKER_INLINE, error);
    if (!server || !load(server, error) || !open_output(render, config, error))
        return false;
    render->engine =
        engine_new(&server->reloader.loaded_config.engine_config, options->rate_hz, server->engine);
    if (!render->engine)
        return error_set(error, "out of memory");
    if (server->log_writer)
        log_writer_begin(server->log_writer);
    const struct command wall_clock = wall_clock_command();
    server->live_stats.period_frames = engine_hop_frames(render->engine);
    server->live_stats.lead_frames = engine_cover_frames(render->engine, 0);
    server_poll(server);
    engine_handle_command(render->engine, &wall_clock);
    render->shows_progress =
        isatty(STDERR_FILENO) &&
        !(options->log && strcmp(options->log, "-") == 0 && isatty(STDOUT_FILENO));
    return run_hops(render, error);
}

bool render_run(const struct options *options, struct config *config, struct error *error)
{
    struct render *render = calloc(1, sizeof *render);
    struct error later;
    if (!render) {
        config_free(config);
        return error_set(error, "out of memory");
    }
    render->options = options;
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    if (signal(SIGHUP, interrupt) == SIG_IGN) /* as under nohup */
        signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    cpu_flush_denormals();
    bool good = run(render, config, error);
    abandon_flag = NULL;
    if (render->shows_progress)
        fputs("\033[K", stderr);
    sound_reader_close(render->reader);
    render_inputs_close(&render->named_inputs);
    mixer_free(render->mixer);
    engine_free(render->engine);
    good &= render_files_close(&render->files, good ? error : &later);
    good &= server_free(render->server, good ? error : &later);
    free(render);
    return good;
}
