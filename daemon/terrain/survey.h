/* Describes the land in messages, each of which fits a datagram. Slow, and so for the worker,
 * which needs half a megabyte of stack for it. */
#pragma once

#include "schema/command.h"
#include "schema/message.h"
#include "terrain/land.h"

/* The world at the time of asking. */
struct survey {
    struct land land;
    int epoch;
    float size_m, peak_m, height;
    int column, row; /* the camera, as /terrain/position gives it */
    float x, z, altitude_m;
};

/* One whole chunk: /mesh/chunk, then all that belongs to it. */
bool survey_chunk(const struct survey *survey, int column, int row, message_sink *sink,
                  void *context, struct error *error);

/* The reply to any command whose handler is SURVEY. */
bool survey_answer(const struct survey *survey, const struct command *command, message_sink *sink,
                   void *context, struct error *error);
