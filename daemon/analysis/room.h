/* Takes our own speakers and steady noise out of a microphone's signal, and leaves what the room
 * adds. While it adds nothing, that is exact silence. It allocates only in room_new. */
#pragma once

#include "analysis/heard.h"
#include "messages/archive.h"
#include "messages/feeds.h"

/* What is given out is so much older than what is taken in. */
enum { ROOM_DELAY_HOPS = 3 };

struct room;

/* Returns NULL when memory is short. It is ready after room_restart. */
struct room *room_new(int rate_hz, int hop_frames);
void room_free(struct room *room);

/* Forgets all that was learnt. */
void room_restart(struct room *room);

/* Takes a hop of the input and of what was played, or NULL if nothing was. Returns a hop of one
 * channel, which is valid until the next call. `has_music` says that the last hops were music. */
const float *room_step(struct room *room, const float *const input[2], enum AUDIO_CHANNEL channel,
                       const struct feeds *played, bool has_music);

/* Of the microphone itself, in dBFS. */
float room_input_db(const struct room *room);

/* Whether what the room has added of late is single knocks with gaps between, or nothing. */
bool room_is_sparse(const struct room *room);

/* What was learnt. It is loaded only until the room itself has been heard empty. */
void room_save(const struct room *room, struct archive *archive);
void room_load(struct room *room, const struct archive *archive);
