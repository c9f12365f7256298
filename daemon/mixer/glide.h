/* A value that moves to its goal in a straight line, one quantum at a time. */
#pragma once

struct glide {
    float from, to; /* at the start and the end of the present quantum */
    float goal;
    int quanta_left;
};

static inline struct glide glide_at(float value)
{
    return (struct glide){value, value, value};
}

static inline void glide_aim(struct glide *glide, float goal, int quanta)
{
    if (goal != glide->goal) {
        glide->goal = goal;
        glide->quanta_left = quanta;
    }
}

/* The next value on the way. The last is the goal exactly. */
static inline float glide_towards(float value, float goal, int quanta_left)
{
    return quanta_left > 1 ? value + (goal - value) / (float)quanta_left : goal;
}

static inline void glide_step(struct glide *glide)
{
    glide->from = glide->to;
    if (glide->quanta_left)
        glide->to = glide_towards(glide->to, glide->goal, glide->quanta_left--);
}
