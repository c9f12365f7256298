/* The part that plays the pools: a performer for each, and one list of what they have playing. */
#include <string.h>

#include "engine/part.h"
#include "engine/pools/performer_state.h"

struct clips {
    int count;
    struct performer
        *present[POOLS_MAX]; /* the performers that have a pool, in the order of its name */
    struct playing playing;
    struct performer performers[POOLS_MAX]; /* by member index */
    int16_t scratch[POOL_CLIPS_MAX];
};

/* Ids, and who gets the last voice, must not depend on the order in which pools came to be. */
static void list_performer(struct clips *clips, struct performer *performer)
{
    int place = clips->count++;
    for (; place > 0 && strcmp(clips->present[place - 1]->pool->name, performer->pool->name) > 0;
         place--)
        clips->present[place] = clips->present[place - 1];
    clips->present[place] = performer;
}

static void clips_refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct clips *clips = self;
    const struct booth booth = {hop, outbox, &clips->playing};
    bool pools_changed = false;
    for (int member = 0; member < POOLS_MAX; member++) {
        const struct pool *former = clips->performers[member].pool;
        performer_refresh(&clips->performers[member], member, &booth, clips->scratch);
        pools_changed |= clips->performers[member].pool != former;
    }
    playing_regain(&booth);
    if (!pools_changed)
        return;
    clips->count = 0;
    for (int member = 0; member < POOLS_MAX; member++)
        if (clips->performers[member].pool)
            list_performer(clips, &clips->performers[member]);
}

static void clips_handle_command(void *self, struct hop *hop, const struct command *command,
                                 struct outbox *outbox)
{
    if (command->id != COMMAND_POOL_PLAY)
        return;
    struct performer *performer = &((struct clips *)self)->performers[command->member];
    if (!performer->pool)
        outbox_refuse(outbox, hop->now, command, "the pool is no longer loaded");
    else if (performer->muted)
        outbox_refuse(outbox, hop->now, command, "the pool is muted; set its mute to 0 first");
    else
        performer_ask(performer);
}

/* Newest first, so that the clips go back in line in the order in which they left it. */
static void withdraw(struct clips *clips, const struct booth *booth)
{
    for (int i = clips->playing.count - 1; i >= 0; i--) {
        struct sound *sound = &clips->playing.sounds[i];
        if (playing_withdraw(booth, sound) && sound->member != NO_MEMBER)
            performer_undo(&clips->performers[sound->member], sound, booth->hop);
    }
}

/* Ends are sent after plays, which may bring them forward, and before triggers, so that a clip's
 * end comes before the start of one that follows it on the same frame. */
static void clips_step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct clips *clips = self;
    const struct booth booth = {hop, outbox, &clips->playing};
    if (hop->pulse.withdrawn)
        withdraw(clips, &booth);
    for (int i = 0; i < clips->count; i++)
        if (clips->present[i]->plays_asked > 0)
            performer_step_asked(clips->present[i], &booth);
    playing_send_ends(&booth);
    const int listed = clips->playing.count;
    for (int i = 0; i < clips->count; i++)
        performer_step_trigger(clips->present[i], &booth);
    if (clips->playing.count != listed)
        playing_send_ends(&booth);
}

static void clips_save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct clips *clips = self;
    archive_begin(archive, "clips");
    archive_put_number(archive, clips->playing.next_id);
    for (int i = 0; i < clips->count; i++)
        performer_save(clips->present[i], &clips->playing, hop, archive);
}

/* Whatever sounds has ended before the ids go on from the saved run's. */
static void clips_load(void *self, struct hop *hop, const struct archive *archive,
                       struct outbox *outbox)
{
    struct clips *clips = self;
    const struct booth booth = {hop, outbox, &clips->playing};
    for (int i = 0; i < clips->playing.count; i++)
        playing_dismiss(&booth, &clips->playing.sounds[i], STATE_CROSSFADE_SECONDS);
    struct record record = {archive};
    if (record_next(&record, "clips"))
        clips->playing.next_id = (int)record_number(&record, 0, COUNTER_WRAP - 1, 0);
    for (int i = 0; i < clips->count; i++) {
        performer_let_go(clips->present[i], &booth, STATE_CROSSFADE_SECONDS);
        performer_load(clips->present[i], &booth, archive, clips->scratch);
    }
}

const struct part clips_part = {
    .bytes = sizeof(struct clips),
    .refresh = clips_refresh,
    .handle_command = clips_handle_command,
    .step = clips_step,
    .save = clips_save,
    .load = clips_load,
};
