/* A value that moves to its goal in a straight line, one quantum at a time. */
#pragma once

#include <stdbool.h>

struct slew {
    float from, to; /* at the start and the end of the present quantum */
    float goal;
    int quanta_left;
};

static inline struct slew slew_at(float value)
{
    return (struct slew){value, value, value};
}

/* Whether it stays where it is in this quantum. */
static inline bool slew_is_level(const struct slew *slew)
{
    return slew->from == slew->to;
}

static inline void slew_aim(struct slew *slew, float goal, int quanta)
{
    if (goal != slew->goal) {
        slew->goal = goal;
        slew->quanta_left = quanta;
    }
}

/* The next value on the way. The last is the goal exactly. */
static inline float slew_towards(float value, float goal, int quanta_left)
{
    return quanta_left > 1 ? value + (goal - value) / (float)quanta_left : goal;
}

static inline void slew_step(struct slew *slew)
{
    slew->from = slew->to;
    if (slew->quanta_left)
        slew->to = slew_towards(slew->to, slew->goal, slew->quanta_left--);
}
