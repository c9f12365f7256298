#include "files/clip_store.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file counts as unchanged while all of this stays the same. */
struct identity {
    int64_t device, inode, bytes, modified[2], changed[2], rate_hz, channels;
};

struct loan {
    struct decoded_clip decoded; /* first, so that a clip leads back to its loan */
    struct identity identity;
    int borrowers;
};

/* The sets are trees of <search.h>. */
struct clip_store {
    warning_sink *warn;
    void *context;
    void *loans, *warnings, *earlier_warnings;
    atomic_size_t bytes;
    int counted_rate_hz;
    size_t counted_bytes; /* of the clips at that rate */
    atomic_bool abandoned;
};

struct clip_store *clip_store_new(warning_sink *warn, void *context)
{
    struct clip_store *store = calloc(1, sizeof *store);
    if (store) {
        store->warn = warn;
        store->context = context;
    }
    return store;
}

void clip_store_free(struct clip_store *store)
{
    if (!store)
        return;
    tdestroy(store->warnings, free);
    tdestroy(store->earlier_warnings, free);
    free(store);
}

size_t clip_store_bytes(const struct clip_store *store)
{
    return store->bytes;
}

static void count_loan(const void *node, VISIT visit, void *context)
{
    struct clip_store *store = context;
    const struct loan *loan = *(struct loan *const *)node;
    if ((visit == postorder || visit == leaf) && loan->identity.rate_hz == store->counted_rate_hz)
        store->counted_bytes += loan->decoded.bytes;
}

size_t clip_store_bytes_at_rate(struct clip_store *store, int rate_hz)
{
    if (rate_hz != store->counted_rate_hz) {
        store->counted_rate_hz = rate_hz;
        store->counted_bytes = 0;
        twalk_r(store->loans, count_loan, store);
    }
    return store->counted_bytes;
}

void clip_store_abandon(struct clip_store *store)
{
    store->abandoned = true;
}

atomic_bool *clip_store_abandon_flag(struct clip_store *store)
{
    return &store->abandoned;
}

bool clip_store_abandoned(const struct clip_store *store)
{
    return store->abandoned;
}

static int compare_loans(const void *a, const void *b)
{
    return memcmp(&((const struct loan *)a)->identity, &((const struct loan *)b)->identity,
                  sizeof(struct identity));
}

static bool identify(const char *path, int rate_hz, struct identity *identity, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return errno == ENOENT
                   ? error_set(error, "it is a link to a missing file; mend or remove it")
                   : error_set(error, "%s; check who may read it", strerror(errno));
    *identity = (struct identity){(int64_t)status.st_dev,
                                  (int64_t)status.st_ino,
                                  status.st_size,
                                  {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                                  {status.st_ctim.tv_sec, status.st_ctim.tv_nsec},
                                  rate_hz};
    return true;
}

/* With mlock, the JACK thread never waits for a clip to come back from swap. Past the user's limit
 * on locked memory that fails, and the clip plays all the same. */
static void apply_to_samples(const struct decoded_clip *decoded, int (*call)(const void *, size_t))
{
    const int channels = clip_channel_count(&decoded->clip);
    for (int channel = 0; channel < channels; channel++)
        call(decoded->samples[channel], decoded->bytes / channels);
}

enum clip_decode_result clip_store_borrow(struct clip_store *store, const char *path, int rate_hz,
                                          enum POOL_CHANNELS channels, size_t limit_bytes,
                                          struct decoded_clip **decoded, struct error *error)
{
    struct loan wanted = {.borrowers = 1};
    if (!identify(path, rate_hz, &wanted.identity, error))
        return CLIP_DECODE_BAD;
    wanted.identity.channels = channels;
    struct loan **found = tfind(&wanted, &store->loans, compare_loans);
    if (found) {
        (*found)->borrowers++;
        *decoded = &(*found)->decoded;
        return CLIP_DECODE_DONE;
    }
    const size_t used_bytes = clip_store_bytes_at_rate(store, rate_hz);
    const size_t room_bytes = limit_bytes > used_bytes ? limit_bytes - used_bytes : 0;
    enum clip_decode_result result =
        clip_decode(&wanted.decoded, path, rate_hz, channels, room_bytes, &store->abandoned, error);
    if (result == CLIP_DECODE_DONE) {
        struct loan *loan = malloc(sizeof *loan);
        if (loan && tsearch(memcpy(loan, &wanted, sizeof wanted), &store->loans, compare_loans)) {
            store->bytes += loan->decoded.bytes;
            store->counted_bytes += loan->decoded.bytes;
            apply_to_samples(&loan->decoded, mlock);
            *decoded = &loan->decoded;
            return CLIP_DECODE_DONE;
        }
        free(loan);
        error_set(error, "the system is out of memory");
        result = CLIP_DECODE_FAILED;
    }
    decoded_clip_clear(&wanted.decoded);
    return result;
}

void clip_store_return(struct clip_store *store, struct decoded_clip *decoded)
{
    struct loan *loan = (struct loan *)decoded;
    if (--loan->borrowers > 0)
        return;
    tdelete(loan, &store->loans, compare_loans);
    store->bytes -= decoded->bytes;
    if (loan->identity.rate_hz == store->counted_rate_hz)
        store->counted_bytes -= decoded->bytes;
    apply_to_samples(decoded, munlock);
    decoded_clip_clear(decoded);
    free(loan);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

void clip_store_warn(struct clip_store *store, const char *text)
{
    if (tfind(text, &store->warnings, compare_texts))
        return;
    if (store->warn && !tfind(text, &store->earlier_warnings, compare_texts))
        store->warn(store->context, text);
    char *copy = strdup(text);
    if (copy && !tsearch(copy, &store->warnings, compare_texts))
        free(copy);
}

void clip_store_forget_mended(struct clip_store *store)
{
    tdestroy(store->earlier_warnings, free);
    store->earlier_warnings = store->warnings;
    store->warnings = NULL;
}
