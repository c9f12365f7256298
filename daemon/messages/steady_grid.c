#include "messages/steady_grid.h"

#include <string.h>

_Static_assert(sizeof(struct steady_grid) % sizeof(uint64_t) == 0, "it is copied in whole words");

void steady_board_post(struct steady_board *board, const struct steady_grid *grid)
{
    uint64_t words[STEADY_GRID_WORDS];
    memcpy(words, grid, sizeof words);
    board->version++;
    for (int i = 0; i < STEADY_GRID_WORDS; i++)
        board->words[i] = words[i];
    board->version++;
}

bool steady_board_read(const struct steady_board *board, struct steady_grid *grid)
{
    uint64_t words[STEADY_GRID_WORDS];
    const uint32_t version = board->version;
    for (int i = 0; i < STEADY_GRID_WORDS; i++)
        words[i] = board->words[i];
    if (version % 2 != 0 || version != board->version)
        return false;
    memcpy(grid, words, sizeof words);
    return true;
}
