/* Decides which bird sings when: by the sun, weather, music, its neighbours and commands. */
#include <string.h>

#include "base/numbers.h"
#include "engine/birds/flock.h"
#include "engine/birds/singers.h"
#include "engine/part.h"

enum {
    EXCHANGES_MAX = 5,
    OVERHEAD_EVERY = 4, /* birds */
    USUAL_SPECIES = 8,
};

/* Rests run down in steps this long. */
#define TICK_S 0.1
/* Songs a second that a species begins at the height of dawn, at half activity, before answers. */
#define SONG_RATE_HZ 0.11f
/* Doublings of that rate at full energy and full response. */
#define RESPONSE_DOUBLINGS 3.0f
/* A command breaks a song off only once it has been heard for this long, which bounds a flood. */
#define UNBROKEN_S 0.05

struct birds {
    bool has_flocks;
    uint32_t seed;
    int species, individuals; /* how many */
    int64_t tick_frame;
    int64_t wake_frame; /* no plan or request is due before this */
    struct flock flocks[SPECIES_MAX];
    struct singers singers;
};

static void init_flocks(struct birds *birds, const struct hop *hop)
{
    for (int number = 0; number < SPECIES_MAX; number++)
        flock_init(&birds->flocks[number], birds->seed, number, hop->now);
    birds->has_flocks = true;
}

static int count_singing(const struct birds *birds, int64_t frame)
{
    int count = 0;
    for (int number = 0; number < birds->species; number++)
        count += flock_singing(&birds->flocks[number], frame);
    return count;
}

static const struct pool *grain_pool(const struct hop *hop, int number)
{
    const struct settings *settings = hop->settings;
    const enum BIRD_SOURCE source = settings_integer(settings, PARAM_BIRD_SOURCE);
    const char *name = settings_text(settings, PARAM_BIRD_POOL);
    if (!*name || source == BIRD_SOURCE_OSCILLATOR ||
        (source == BIRD_SOURCE_BOTH && number % 2 == 0))
        return NULL;
    const int member = settings_find(settings, SCOPE_POOL, name);
    return member < 0 ? NULL : &hop->pools->members[member];
}

static struct source settle_on_perch(struct flock *flock, const struct song_start *start,
                                     const struct hop *hop)
{
    struct bird *bird = &flock->birds[start->individual];
    const struct perch_wish wish = {
        .overhead = (start->species + start->individual) % OVERHEAD_EVERY == 0,
        .level = flock->species.perch,
        .away = settings_range(hop->settings, PARAM_BIRD_DISTANCE_MIN, PARAM_BIRD_DISTANCE_MAX),
    };
    struct source source = perch_settle(&bird->perch, &wish, hop, &flock->perches);
    if (bird->placed) { /* The perch waits for its next song. */
        memcpy(source.place, bird->place, sizeof source.place);
        source.grounded = true;
        bird->placed = false;
    }
    return source;
}

/* Fills in the rest of `start`, and returns the song's length in seconds. */
static double sing(struct birds *birds, struct song_start *start, uint32_t theme,
                   const struct hop *hop, struct outbox *outbox)
{
    struct flock *flock = &birds->flocks[start->species];
    const struct song_request request = {
        .individual = start->individual,
        .theme = theme,
        .key = random_bits(&flock->songs),
        .strangeness = settings_number(hop->settings, PARAM_BIRD_STRANGENESS),
        .transpose_octaves = settings_number(hop->settings, PARAM_BIRD_PITCH) / 12,
        .limit_s = settings_number(hop->settings, PARAM_BIRD_SONG_LIMIT),
        .rate_hz = hop->rate_hz,
    };
    struct song song;
    song_init(&song, &flock->species, &request);
    start->source = settle_on_perch(flock, start, hop);
    start->grain_pool = grain_pool(hop, start->species);
    singers_begin(&birds->singers, start, &song, hop, outbox);

    struct bird *bird = &flock->birds[start->individual];
    bird->start_frame = start->frame;
    bird->end_frame = start->frame + hop_frames(hop, song.seconds);
    bird->on_beat = start->on_beat;
    return song.seconds;
}

/* The share of their songs that the birds still sing in this weather. */
static float weather_share(const struct hop *hop)
{
    const float by_rain = 0.95f * smoothstep(hop->weather.rain / 0.6f);
    const float by_wind = 0.7f * smoothstep(2 * hop->weather.wind - 1);
    return lerp(1, (1 - by_rain) * (1 - by_wind),
                settings_number(hop->settings, PARAM_WEATHER_HUSH));
}

static uint32_t draw_theme(struct random *random)
{
    return (uint32_t)random_below(random, COUNTER_WRAP);
}

/* A neighbour may come in as the song ends, and the first singer may then reply in turn. */
static void plan_answer(struct flock *flock, const struct plan *sung,
                        const struct song_start *start, double seconds, const struct hop *hop)
{
    const float chance = random_unit(&flock->timing);
    const float delay_s = random_bell(&flock->timing, -0.3f, 1.3f);
    if (chance >= settings_number(hop->settings, PARAM_BIRD_ANSWER) * weather_share(hop) ||
        sung->exchanges >= EXCHANGES_MAX || flock->plans[PLAN_ANSWER].made)
        return;
    flock->plans[PLAN_ANSWER] = (struct plan){
        .made = true,
        .frame = start->frame + hop_frames(hop, MAX(seconds + delay_s, seconds / 2)),
        .individual = sung->heard,
        .heard = start->individual,
        .exchanges = sung->exchanges + 1,
        .theme = sung->theme,
    };
}

/* Whether the plan's song starts in this span; if so, `start` says when. */
static bool find_start(const struct plan *plan, const struct hop *hop, struct song_start *start)
{
    const enum BIRD_TRIGGER trigger = settings_integer(hop->settings, PARAM_BIRD_TRIGGER);
    start->frame = MAX(plan->frame, hop->from);
    start->on_beat = trigger != BIRD_TRIGGER_FREE && hop->beats.running;
    if (!start->on_beat)
        return start->frame < hop->until;
    for (int i = 0; i < hop->beats.count; i++) {
        const struct beat *beat = &hop->beats.list[i];
        if (beat->frame >= start->frame && (trigger == BIRD_TRIGGER_BEAT || beat->in_bar == 1)) {
            start->frame = beat->frame;
            return true;
        }
    }
    return false;
}

/* A plan that finds no silent bird, or too many singing, is given up. */
static void follow_plan(struct birds *birds, int number, struct plan *plan, const struct hop *hop,
                        struct outbox *outbox)
{
    struct flock *flock = &birds->flocks[number];
    struct song_start start = {.species = number, .individual = plan->individual};
    if (!plan->made || !find_start(plan, hop, &start))
        return;
    plan->made = false;
    if (settings_number(hop->settings, PARAM_BIRD_ACTIVITY) == 0 ||
        count_singing(birds, start.frame) >= settings_integer(hop->settings, PARAM_BIRD_VOICES))
        return;
    if (start.individual == ANY_BIRD || start.individual >= birds->individuals ||
        flock->birds[start.individual].end_frame > start.frame)
        start.individual = flock_pick_silent(flock, birds->individuals, plan->heard, start.frame);
    if (start.individual == ANY_BIRD)
        return;

    const struct plan sung = *plan;
    const double seconds = sing(birds, &start, sung.theme, hop, outbox);
    plan_answer(flock, &sung, &start, seconds, hop);
}

static void sing_requested(struct birds *birds, int number, const struct hop *hop,
                           struct outbox *outbox)
{
    struct flock *flock = &birds->flocks[number];
    for (int i = 0; i < INDIVIDUALS_MAX; i++) {
        if (!flock->birds[i].requested)
            continue;
        flock->birds[i].requested = false;
        struct song_start start = {.species = number, .individual = i, .frame = hop->from};
        sing(birds, &start, draw_theme(&flock->songs), hop, outbox);
    }
}

static void begin_songs(struct birds *birds, const struct hop *hop, struct outbox *outbox)
{
    birds->wake_frame = INT64_MAX;
    for (int number = 0; number < birds->species; number++) {
        struct plan *plans = birds->flocks[number].plans;
        sing_requested(birds, number, hop, outbox);
        for (int i = 0; i < PLAN_COUNT; i++)
            follow_plan(birds, number, &plans[i], hop, outbox);
        for (int i = 0; i < PLAN_COUNT; i++)
            birds->wake_frame = MIN(birds->wake_frame, plans[i].made ? plans[i].frame : INT64_MAX);
    }
}

/* Songs a second for a species of keenness 1. More species sing more in all, but each sings less.
 */
static float song_rate_hz(const struct birds *birds, const struct hop *hop)
{
    const float activity = settings_number(hop->settings, PARAM_BIRD_ACTIVITY);
    const float rousing = settings_number(hop->settings, PARAM_BIRD_RESPONSE) * hop->heard.energy *
                          RESPONSE_DOUBLINGS;
    return SONG_RATE_HZ * activity * (1 + 2 * activity) * exp2f(rousing) *
           sqrtf((float)USUAL_SPECIES / (float)birds->species);
}

static float keenness(const struct species *species, const struct fixed_hours *hours)
{
    const float in_morning = species_keenness(species, hours->morning);
    if (hours->evening_share == 0)
        return in_morning;
    return lerp(in_morning, species_keenness(species, hours->evening), hours->evening_share);
}

static void run_down_rests(struct birds *birds, const struct hop *hop)
{
    const float share = song_rate_hz(birds, hop) * weather_share(hop) * (float)TICK_S;
    for (int number = 0; number < birds->species && share > 0; number++) {
        struct flock *flock = &birds->flocks[number];
        struct plan *plan = &flock->plans[PLAN_OWN];
        if (plan->made)
            continue;
        flock->rest -= share * keenness(&flock->species, &hop->sun.fixed_hours);
        if (flock->rest > 0)
            continue;
        flock->rest = random_bell(&flock->timing, 0, 2);
        *plan = (struct plan){.made = true, .individual = ANY_BIRD, .heard = ANY_BIRD};
        plan->frame = birds->tick_frame + hop_frames(hop, TICK_S * random_unit(&flock->timing));
        plan->theme = draw_theme(&flock->songs);
        birds->wake_frame = MIN(birds->wake_frame, plan->frame);
    }
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct birds *birds = self;
    if (hop->beats.withdrawn) {
        singers_withdraw(&birds->singers, hop, outbox);
        for (int number = 0; number < SPECIES_MAX; number++)
            flock_withdraw(&birds->flocks[number], hop->beats.withdrawn_from);
    }
    if (birds->tick_frame < hop->until) {
        birds->tick_frame = MAX(birds->tick_frame, hop->from);
        run_down_rests(birds, hop);
        birds->tick_frame += hop_frames(hop, TICK_S);
    }
    if (birds->wake_frame < hop->until)
        begin_songs(birds, hop, outbox);
    singers_step(&birds->singers, hop, outbox);
}

/* A silent bird, or else the one that has been singing longest. */
static int pick_for_request(struct flock *flock, int individuals, int64_t frame)
{
    int pick = flock_pick_silent(flock, individuals, ANY_BIRD, frame);
    if (pick != ANY_BIRD)
        return pick;
    pick = 0;
    for (int i = 1; i < individuals; i++) {
        const struct bird *bird = &flock->birds[i], *best = &flock->birds[pick];
        if (!bird->requested && (best->requested || bird->start_frame < best->start_frame))
            pick = i;
    }
    return pick;
}

/* Of the individual, which both commands may end with. */
static int last_argument(const struct command *command)
{
    return command->id == COMMAND_BIRD_SING_AT ? 4 : 1;
}

static bool names_individual(const struct command *command)
{
    return command->given > last_argument(command);
}

static void request_song(struct birds *birds, struct flock *flock, int individual,
                         const struct hop *hop, const struct command *command,
                         struct outbox *outbox)
{
    struct bird *bird = &flock->birds[individual];
    if (bird->requested || bird->start_frame > hop->now - hop_frames(hop, UNBROKEN_S)) {
        outbox_refuse(outbox, hop->now, command, "%s only just begun a song; ask less often",
                      names_individual(command) ? "that bird has"
                                                : "every bird of that species has");
    } else if (bird->end_frame <= hop->from && count_singing(birds, hop->from) >= SINGERS_MAX) {
        outbox_refuse(outbox, hop->now, command,
                      "%d birds are singing, which is the most; wait for one to end", SINGERS_MAX);
    } else {
        bird->requested = true;
        bird->placed = command->id == COMMAND_BIRD_SING_AT;
        for (int axis = 0; bird->placed && axis < 3; axis++)
            bird->place[axis] = (float)command->numbers[1 + axis];
        birds->wake_frame = INT64_MIN;
    }
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct birds *birds = self;
    if (command->id != COMMAND_BIRD_SING && command->id != COMMAND_BIRD_SING_AT)
        return;
    const int number = (int)command->numbers[0];
    const int individual =
        names_individual(command) ? (int)command->numbers[last_argument(command)] : 0;
    if (number < 0 || number >= birds->species) {
        outbox_refuse(outbox, hop->now, command,
                      "there is no species %d; with this /bird/species they are 0 to %d", number,
                      birds->species - 1);
    } else if (individual < 0 || individual >= birds->individuals) {
        outbox_refuse(outbox, hop->now, command,
                      "there is no individual %d; with this /bird/individuals they are 0 to %d",
                      individual, birds->individuals - 1);
    } else {
        struct flock *flock = &birds->flocks[number];
        request_song(birds, flock,
                     names_individual(command)
                         ? individual
                         : pick_for_request(flock, birds->individuals, hop->from),
                     hop, command, outbox);
    }
}

/* A species that leaves drops its plans, but keeps its place in its streams for when it returns. */
static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct birds *birds = self;
    const uint32_t seed = settings_seed(hop->settings, PARAM_SEED_BIRDS);
    const int species = settings_integer(hop->settings, PARAM_BIRD_SPECIES);
    if (!birds->has_flocks || seed != birds->seed) {
        birds->seed = seed;
        init_flocks(birds, hop);
    }
    for (int number = species; number < birds->species; number++)
        flock_drop_plans(&birds->flocks[number]);
    birds->species = species;
    birds->individuals = settings_integer(hop->settings, PARAM_BIRD_INDIVIDUALS);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)hop;
    const struct birds *birds = self;
    OUTBOX_SEND(outbox, SENT_BIRD_SINGING, frame, (float)singers_sounding(&birds->singers, frame));
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    (void)hop;
    const struct birds *birds = self;
    archive_begin(archive, "birds");
    archive_put_frame(archive, birds->tick_frame);
    for (int number = 0; number < SPECIES_MAX; number++)
        flock_save(&birds->flocks[number], number, archive);
}

/* Songs that are sounding go on to their ends. */
static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    (void)outbox;
    struct birds *birds = self;
    struct record record = {archive};
    record_next(&record, "birds");
    const int64_t tick_frame = record_frame(&record);
    birds->tick_frame = MIN(tick_frame, hop->from + hop_frames(hop, TICK_S));
    birds->wake_frame = INT64_MIN;
    init_flocks(birds, hop);
    flocks_load(birds->flocks, archive, hop->now, hop->rate_hz);
}

const struct part birds_part = {
    .bytes = sizeof(struct birds),
    .refresh_on = {"/bird", "/seed"},
    .refresh = refresh,
    .handle_command = handle_command,
    .step = step,
    .stream = stream,
    .save = save,
    .load = load,
};
