#include "engine/birds/singers.h"

#include "base/numbers.h"

/* A song at 10 m then peaks near -18 dBFS. */
#define SONG_GAIN 0.36f
#define BREAK_OFF_S 0.02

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

static void make_room(struct singers *singers, const struct entry *entry, const struct hop *hop,
                      struct outbox *outbox)
{
    int soonest = 0;
    for (int i = 0; i < singers->count; i++) {
        const struct singer *singer = &singers->list[i];
        if (singer->entry.species == entry->species &&
            singer->entry.individual == entry->individual && singer->end_frame > entry->frame) {
            break_off(singers, i, entry->frame, hop, outbox);
            return;
        }
        soonest = singer->end_frame < singers->list[soonest].end_frame ? i : soonest;
    }
    if (singers->count == SINGERS_MAX)
        break_off(singers, soonest, entry->frame, hop, outbox);
}

static void prepare_next(struct singer *singer)
{
    singer->has_next = song_next(&singer->song, &singer->next);
    singer->due_frame =
        singer->has_next ? singer->entry.frame + singer->next.offset_frames : singer->end_frame;
    singer->next.syllable.grain = singer->grains[singer->next.word % SONG_GRAINS];
}

static void announce(const struct entry *entry, double seconds, struct outbox *outbox)
{
    const float *place = entry->source.place;
    outbox_emit(outbox, &(struct event){
                            .sent = SENT_BIRD_SONG,
                            .frame = entry->frame,
                            .timing = entry->on_beat ? TIMING_ON_BEAT : TIMING_DUE,
                            .numbers = {(float)entry->species, (float)entry->individual,
                                        (float)seconds, place[0], place[1], place[2]},
                        });
}

void singers_begin(struct singers *singers, const struct entry *entry, const struct song *song,
                   const struct hop *hop, struct outbox *outbox)
{
    make_room(singers, entry, hop, outbox);

    const int64_t frames = hop_frames(hop, song->seconds);
    const struct cue cue = {
        .frame = entry->frame, .kind = CUE_SONG, .gain = SONG_GAIN, .song_frames = (int32_t)frames};
    struct singer *singer = &singers->list[singers->count];
    *singer = (struct singer){.entry = *entry, .end_frame = entry->frame + frames, .song = *song};
    if (!voices_start(outbox, hop, &cue, &entry->source, singer->end_frame, &singer->voice))
        return;
    singers->count++;
    if (entry->grain_pool)
        song_grains_cut(singer->grains, &song->species, entry->grain_pool);
    prepare_next(singer);
    announce(entry, song->seconds, outbox);
}

void singers_step(struct singers *singers, const struct hop *hop, struct outbox *outbox)
{
    for (int i = singers->count - 1; i >= 0; i--) {
        struct singer *singer = &singers->list[i];
        while (singer->due_frame < hop->until && singer->has_next) {
            voices_sing(outbox, singer->voice, singer->due_frame, &singer->next.syllable);
            prepare_next(singer);
        }
        if (singer->end_frame <= hop->now)
            dismiss(singers, i);
    }
}

void singers_withdraw(struct singers *singers, const struct hop *hop, struct outbox *outbox)
{
    for (int i = singers->count - 1; i >= 0; i--) {
        const struct singer *singer = &singers->list[i];
        if (singer->entry.on_beat && singer->entry.frame >= hop->pulse.withdrawn_from) {
            voices_cancel(outbox, hop, singer->voice);
            dismiss(singers, i);
        }
    }
}

int singers_sounding(const struct singers *singers, int64_t frame)
{
    int count = 0;
    for (int i = 0; i < singers->count; i++)
        count += singers->list[i].entry.frame <= frame && frame < singers->list[i].end_frame;
    return count;
}
