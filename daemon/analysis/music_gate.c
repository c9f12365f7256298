#include "analysis/music_gate.h"

static const float MEMORY_S = 0.7f;
static const float DOUBTED = 0.5f, BELIEVED = 0.8f, WITH_FIRM_PULSE = 0.9f;
enum { CLOSE_SLICES = 2 * SLICES_PER_SECOND };

void music_gate_init(struct music_gate *gate)
{
    *gate = (struct music_gate){.chance = 0.5f};
}

void music_gate_step(struct music_gate *gate, const struct opinion *opinion, bool firm_pulse)
{
    if (!opinion->given)
        return;
    const float chance = firm_pulse ? MAX(opinion->music, WITH_FIRM_PULSE) : opinion->music;
    gate->chance = lerp(gate->chance, chance, 1 / (MEMORY_S * SLICES_PER_SECOND));
    if (gate->chance > BELIEVED)
        gate->doubted_slices = 0;
    else if (gate->chance < DOUBTED)
        gate->doubted_slices = MIN(gate->doubted_slices + 1, CLOSE_SLICES);
    gate->closed = gate->doubted_slices == CLOSE_SLICES;
}

bool music_gate_is_open(const struct music_gate *gate)
{
    return !gate->closed && gate->chance >= DOUBTED;
}
