/* A JACK client that tells, on the system's steady clock, when sounds pass a port.
 *   jack_probe hear PORT SECONDS   prints the time of each sample that breaks a silence
 *   jack_probe kick PORT SECONDS   plays kicks, and prints when the period with each one's start
 * began */
#include <jack/jack.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/monotonic.h"

enum { MARKS_MAX = 4096, QUIET_FRAMES = 2000, KICK_EVERY_FRAMES = 20011 };

struct probe {
    jack_client_t *client;
    jack_port_t *port;
    double rate_hz;
    long frames; /* since the last kick or sound */
    int count;
    double marks[MARKS_MAX];
};

static void mark(struct probe *probe, jack_nframes_t offset)
{
    const jack_time_t at_us =
        jack_frames_to_time(probe->client, jack_last_frame_time(probe->client) + offset);
    if (probe->count < MARKS_MAX)
        probe->marks[probe->count++] =
            monotonic_seconds() + (double)(int64_t)(at_us - jack_get_time()) * 1e-6;
}

static int hear(jack_nframes_t frames, void *context)
{
    struct probe *probe = context;
    const float *samples = jack_port_get_buffer(probe->port, frames);
    for (jack_nframes_t i = 0; i < frames; i++) {
        const int sounds = fabsf(samples[i]) > 1e-4f;
        if (sounds && probe->frames > QUIET_FRAMES)
            mark(probe, i);
        probe->frames = sounds ? 0 : probe->frames + 1;
    }
    return 0;
}

static int kick(jack_nframes_t frames, void *context)
{
    struct probe *probe = context;
    float *samples = jack_port_get_buffer(probe->port, frames);
    for (jack_nframes_t i = 0; i < frames; i++) {
        probe->frames = (probe->frames + 1) % KICK_EVERY_FRAMES;
        const double seconds = (double)probe->frames / probe->rate_hz;
        const double turns = 55 * seconds + 1.7 * (1 - exp(-seconds / 0.017));
        samples[i] = (float)(0.5 * sin(2 * M_PI * turns) * exp(-seconds / 0.045));
        if (!probe->frames)
            mark(probe, 0);
    }
    return 0;
}

int main(int count, char **words)
{
    static struct probe probe;
    if (count != 4 || !(probe.client = jack_client_open("probe", JackNoStartServer, NULL)))
        return 1;
    const int hears = strcmp(words[1], "hear") == 0;
    probe.rate_hz = jack_get_sample_rate(probe.client);
    probe.port = jack_port_register(probe.client, "port", JACK_DEFAULT_AUDIO_TYPE,
                                    hears ? JackPortIsInput : JackPortIsOutput, 0);
    const char *ours = jack_port_name(probe.port);
    jack_set_process_callback(probe.client, hears ? hear : kick, &probe);
    if (jack_activate(probe.client) ||
        jack_connect(probe.client, hears ? words[2] : ours, hears ? ours : words[2]))
        return 1;
    sleep((unsigned)strtoul(words[3], NULL, 10));
    jack_client_close(probe.client);
    for (int i = 0; i < probe.count; i++)
        printf("%.6f\n", probe.marks[i]);
    return 0;
}
