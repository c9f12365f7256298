/* Memory for the JACK thread. */
#pragma once

#include <stdlib.h>
#include <string.h>

/* Zeroed memory whose pages are all present, so that using it takes no fault. Free it with free. */
static inline void *allocate_present(size_t bytes)
{
    const size_t alignment = 64;
    bytes = (bytes + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, bytes);
    if (memory)
        explicit_bzero(memory, bytes);
    return memory;
}
