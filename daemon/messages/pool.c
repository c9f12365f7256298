#include "messages/pool.h"

#include <string.h>

int pool_find(const struct pool *pool, const char *clip_name)
{
    for (int low = 0, high = pool->count; low < high;) {
        const int middle = (low + high) / 2, order = strcmp(clip_name, pool->clips[middle]->name);
        if (order == 0)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NO_CLIP;
}
