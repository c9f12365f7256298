/* The thread that follows or leads Link. It has a session, and so sockets, only while the settings
 * ask for one; otherwise it sleeps. In a build without Link, all of this does nothing. */
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "base/ring.h"
#include "jack/process.h"
#include "messages/steady_grid.h"
#include "schema/settings.h"

enum link_role { LINK_OFF, LINK_FOLLOWS, LINK_LEADS };

/* What the thread reads and writes. All must outlast it. */
struct link_thread_ends {
    const struct timeline *timeline;
    const struct steady_board *steady_board;
    struct ring *reports; /* struct clock_report, to the engine's thread */
    struct live_stats *live_stats;
};

/* Zeroed, it is not started. The functions are for the main thread. */
struct link_thread {
    struct link_thread_ends ends;
    pthread_t thread;
    sem_t wake;
    bool started;
    _Atomic bool stopping;

    /* From the settings. */
    _Atomic int role, meter, playback_frames;
    _Atomic float bpm;
    _Atomic bool shares_playing;
};

bool link_thread_start(struct link_thread *link_thread, struct link_thread_ends ends);
void link_thread_stop(struct link_thread *link_thread);

/* Cheap enough for every turn. */
void link_thread_follow_settings(struct link_thread *link_thread, const struct settings *settings);
