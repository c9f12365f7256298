/* The command table, and a command that has passed the validator. */
#pragma once

#include "schema/clock_report.h"
#include "schema/demand.h"
#include "schema/midi_message.h"
#include "schema/peer.h"
#include "schema/settings.h"
#include "schema/transport.h"

enum command_id {
#define COMMAND(scope, id, ...) COMMAND_##id,
#include "schema/table/all.def"
    COMMAND_ROW_COUNT,
    /* The rest have no address. Parts of the engine see only the first four. */
    COMMAND_TRANSPORT = COMMAND_ROW_COUNT, /* `transport`; once a period while it matters */
    COMMAND_CLOCK_REPORT,  /* `clock_report`; at least once a second while it runs */
    COMMAND_MIDI_SYSTEM,   /* `midi`, a message that belongs to no channel */
    COMMAND_WALL_CLOCK,    /* `numbers` are the local hour, the date, and the hours ahead of UTC */
    COMMAND_SET,           /* `slot` takes `value` */
    COMMAND_DEMAND,        /* `demand` replaces the last; a new engine has none */
    COMMAND_ADOPT,         /* `payload` is a new struct engine_config */
    COMMAND_CAPTURE,       /* `payload` is a struct archive to fill */
    COMMAND_RESTORE,       /* `payload` is a struct archive to go on from */
    COMMAND_RESTORE_WORLD, /* the same, but the rig stays as it is */
};

/* Who carries a command out: the main thread, the engine, or the terrain worker. */
enum command_handler { HANDLER_SERVER, HANDLER_ENGINE, HANDLER_SURVEY };

/* Who may send it: only a host that may control, or also one that may only view. */
enum command_sender { SENDER_CONTROLLER, SENDER_VIEWER };

/* How it is answered when it succeeds. Any command may be answered by /fail. */
enum command_answer {
    ANSWER_NONE,
    ANSWER_REPLY, /* one message or more, with nothing to mark the last */
    ANSWER_DONE,  /* any replies, and then /done */
};

enum { COMMAND_ARGUMENTS_MAX = 6 };

/* Where the validator leaves each kind of argument in a struct command. */
enum argument_kind {
    ARGUMENT_END,
    ARGUMENT_INTEGER,   /* numbers[its position], rounded and clamped */
    ARGUMENT_NUMBER,    /* numbers[its position], clamped */
    ARGUMENT_PORT,      /* peer.port */
    ARGUMENT_NAME,      /* value.text, in lower case */
    ARGUMENT_TEXT,      /* value.text */
    ARGUMENT_SOURCE,    /* source: what a mod follows */
    ARGUMENT_PARAMETER, /* slot */
    ARGUMENT_PREFIXES,  /* stays in the message: all that follow are address prefixes */
};

struct command_argument {
    enum argument_kind kind;
    const char *name;
    double min, max;
    bool optional;
};

// clang-format off
#define NO_ARGS {ARGUMENT_END}
#define ARG_INTEGER(name, min, max) {ARGUMENT_INTEGER, name, min, max}
#define ARG_NUMBER(name, min, max) {ARGUMENT_NUMBER, name, min, max}
#define ARG_NAME(name) {ARGUMENT_NAME, name}
#define ARG_TEXT(name) {ARGUMENT_TEXT, name}
#define ARG_SOURCE {ARGUMENT_SOURCE, "from"}
#define ARG_PARAMETER {ARGUMENT_PARAMETER, "address"}
#define ARG_PORT {ARGUMENT_PORT, "port", 0, 65535}
#define MAYBE_INTEGER(name, min, max) {ARGUMENT_INTEGER, name, min, max, true}
#define MAYBE_NUMBER(name, min, max) {ARGUMENT_NUMBER, name, min, max, true}
#define MAYBE_PORT {ARGUMENT_PORT, "port", 0, 65535, true}
#define MAYBE_PREFIXES {ARGUMENT_PREFIXES, "prefix", 0, 0, true}
// clang-format on

struct command_row {
    const char *address; /* with NAME for the member */
    const char *help;
    enum scope scope;
    enum command_handler handler;
    enum command_sender sender;
    enum command_answer answer;
    struct command_argument arguments[COMMAND_ARGUMENTS_MAX + 1];
};

extern const struct command_row command_rows[COMMAND_ROW_COUNT];

/* The OSC type that the manual gives for an argument: i, f or s. */
char command_argument_type(const struct command_argument *argument);

/* Whether a host that may only view may send it. It is false of an id that has no row. */
bool command_only_asks(enum command_id id);

/* Whether it reads or writes the state folder, and so keeps its turn among the engine's commands.
 */
static inline bool command_uses_state(enum command_id id)
{
    return id == COMMAND_STATE_SAVE || id == COMMAND_STATE_LOAD || id == COMMAND_STATE_LIST ||
           id == COMMAND_STATE_DELETE || id == COMMAND_SCENE_SAVE || id == COMMAND_SCENE_LIST ||
           id == COMMAND_SCENE_DELETE || id == COMMAND_MOD_ADD || id == COMMAND_MOD_REMOVE;
}

static inline bool command_is_midi(enum command_id id)
{
    return id == COMMAND_MIDI_CC || id == COMMAND_MIDI_NOTE || id == COMMAND_MIDI_PROGRAM ||
           id == COMMAND_MIDI_BEND;
}

struct command {
    enum command_id id;
    int member; /* of the address's NAME */
    int slot;
    double seconds; /* when it came; live, a script's waits for the first hop boundary from then */
    int given;      /* how many arguments came */
    struct peer peer;
    struct value value;
    char source[LIVE_TEXT_SIZE];
    union {
        double numbers[COMMAND_ARGUMENTS_MAX];
        struct transport transport;
        struct clock_report clock_report;
        struct midi_message midi;
        struct demand demand;
        void *payload; /* comes back in an EVENT_PAYLOAD */
    };
};
