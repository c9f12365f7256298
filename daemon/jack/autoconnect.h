/* Keeps our ports connected: as the config's patterns ask, and as people have connected them by
 * hand, whenever the other port is there. What a person disconnects stays so until the other port
 * has gone and come again. The JACK client's thread. */
#pragma once

#include "jack/process.h"

/* Past this many, the oldest whose other port is away is forgotten. */
enum { PATCHES_MAX = 512, PORT_NAME_SIZE = 384, NEW_PORT_RING_ITEMS = 4096 };

struct port_patterns {
    char inputs[CONFIG_TEXT_SIZE], outputs[CONFIG_TEXT_SIZE], midi_inputs[CONFIG_TEXT_SIZE];
    char buses[BUSES_MAX][CONFIG_TEXT_SIZE];
    struct named_patterns {
        char name[NAME_SIZE], ports[CONFIG_TEXT_SIZE];
    } named[INPUTS_MAX];
    char midi_outputs[CONFIG_TEXT_SIZE];
};

/* Starts zeroed but for its ring, and outlives each JACK client. */
struct autoconnect {
    struct port_patterns patterns;
    struct ring *new_ports; /* uint64_t hashes of names; past its room, only a look finds them */
    int count;
    struct patch {
        int port; /* from 0 the two inputs, then the outputs; below 0 MIDI and the named inputs */
        char other[PORT_NAME_SIZE];
        enum { PATCH_WANTED, PATCH_MADE, PATCH_LOOSE, PATCH_DECLINED } state;
        bool by_pattern, matched;
        double loose_s;
    } patches[PATCHES_MAX];
};

/* For a new client, which has none of the connections yet. */
void autoconnect_rejoin(struct autoconnect *autoconnect);

/* For JACK's notification thread. */
void autoconnect_note_new_port(struct autoconnect *autoconnect, const char *name);

/* Gives each named input its ports, looks at the graph and mends it. True if it should look again
 * soon, even if nothing changes. */
bool autoconnect_poll(struct autoconnect *autoconnect, struct process *process);

/* Copies the port lists out of the settings. Any thread. */
void autoconnect_read_patterns(struct port_patterns *patterns, const struct settings *settings);
