/* A token bucket: so many a second, and so many at once. A zeroed one is full. */
#pragma once

#include <stdbool.h>

struct token_bucket {
    double spent, at_s;
};

static inline bool token_bucket_take(struct token_bucket *token_bucket, double now_s,
                                     double per_second, double at_once)
{
    token_bucket->spent -= (now_s - token_bucket->at_s) * per_second;
    token_bucket->at_s = now_s;
    if (token_bucket->spent < 0)
        token_bucket->spent = 0;
    if (token_bucket->spent + 1 > at_once)
        return false;
    token_bucket->spent++;
    return true;
}
