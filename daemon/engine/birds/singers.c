#include "engine/birds/singers.h"

#include <assert.h>

#include "base/numbers.h"
#include "engine/birds/song_tuning.h"
#include "schema/buses.h"

/* A song at 10 m then peaks near -18 dBFS. */
#define SONG_GAIN 0.36f
#define BREAK_OFF_S 0.02
#define NO_SEND_DB (-60)

static void dismiss(struct singers *singers, int index)
{
    if (index != --singers->count)
        singers->list[index] = singers->list[singers->count];
}

static void break_off(struct singers *singers, int index, int64_t frame, const struct hop *hop,
                      struct outbox *outbox)
{
    voices_stop(outbox, singers->list[index].voice, frame, (int32_t)hop_frames(hop, BREAK_OFF_S));
    dismiss(singers, index);
}

static void make_room(struct singers *singers, const struct song_start *start,
                      const struct hop *hop, struct outbox *outbox)
{
    int soonest = 0;
    for (int i = 0; i < singers->count; i++) {
        const struct singer *singer = &singers->list[i];
        if (singer->start.species == start->species &&
            singer->start.individual == start->individual && singer->end_frame > start->frame) {
            break_off(singers, i, start->frame, hop, outbox);
            return;
        }
        if (singer->end_frame < singers->list[soonest].end_frame)
            soonest = i;
    }
    if (singers->count == SINGERS_MAX)
        break_off(singers, soonest, start->frame, hop, outbox);
}

static void prepare_next(struct singer *singer, const struct hop *hop)
{
    singer->has_next = song_next(&singer->song, &singer->next);
    singer->due_frame =
        singer->has_next ? singer->start.frame + singer->next.offset_frames : singer->end_frame;
    singer->next.syllable.grain = singer->grains[singer->next.word % SONG_GRAINS];
    if (singer->has_next && hop->heard.key.known &&
        settings_integer(hop->settings, PARAM_BIRD_FOLLOW_KEY))
        song_tuning_apply(&singer->next.syllable, &hop->heard.key);
}

static void announce(const struct song_start *start, double seconds, struct outbox *outbox)
{
    const float *place = start->source.place;
    outbox_emit(outbox, &(struct event){
                            .sent = SENT_BIRD_SONG,
                            .frame = start->frame,
                            .timing = start->on_beat ? TIMING_ON_BEAT : TIMING_DUE,
                            .numbers = {(float)start->species, (float)start->individual,
                                        (float)seconds, place[0], place[1], place[2]},
                        });
}

void singers_begin(struct singers *singers, const struct song_start *start, const struct song *song,
                   const struct hop *hop, struct outbox *outbox)
{
    make_room(singers, start, hop, outbox);
    assert(singers->count < SINGERS_MAX);

    const int64_t frames = hop_frames(hop, song->seconds);
    const float send_db = settings_number(hop->settings, PARAM_BIRD_SEND_DB);
    const struct cue cue = {.frame = start->frame,
                            .kind = CUE_SONG,
                            .output_set = buses_set_of(hop->settings, PARAM_BIRD_BUS),
                            .gain = SONG_GAIN,
                            .send = send_db > NO_SEND_DB ? db_to_gain(send_db) : 0,
                            .song_frames = (int32_t)frames};
    struct singer *singer = &singers->list[singers->count];
    *singer = (struct singer){.start = *start, .end_frame = start->frame + frames, .song = *song};
    if (!voices_start(outbox, hop, &cue, &start->source, singer->end_frame, &singer->voice))
        return;
    singers->count++;
    if (start->grain_pool)
        song_grains_cut(singer->grains, &song->species, start->grain_pool);
    prepare_next(singer, hop);
    announce(start, song->seconds, outbox);
}

void singers_step(struct singers *singers, const struct hop *hop, struct outbox *outbox)
{
    for (int i = singers->count - 1; i >= 0; i--) {
        struct singer *singer = &singers->list[i];
        while (singer->due_frame < hop->until && singer->has_next) {
            voices_sing(outbox, singer->voice, singer->due_frame, &singer->next.syllable);
            prepare_next(singer, hop);
        }
        if (singer->end_frame <= hop->now)
            dismiss(singers, i);
    }
}

void singers_withdraw(struct singers *singers, const struct hop *hop, struct outbox *outbox)
{
    for (int i = singers->count - 1; i >= 0; i--) {
        const struct singer *singer = &singers->list[i];
        if (singer->start.on_beat && singer->start.frame >= hop->beats.withdrawn_from) {
            voices_cancel(outbox, hop, singer->voice);
            dismiss(singers, i);
        }
    }
}

int singers_sounding(const struct singers *singers, int64_t frame)
{
    int count = 0;
    for (int i = 0; i < singers->count; i++)
        if (singers->list[i].start.frame <= frame && frame < singers->list[i].end_frame)
            count++;
    return count;
}
