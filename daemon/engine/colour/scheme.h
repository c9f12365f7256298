/* Three colours by the 60/30/10 rule: a calm main one, a lighter second, and a vivid accent. */
#pragma once

#include "base/random.h"
#include "engine/colour/oklab.h"
#include "schema/choices.h"

enum role { ROLE_MAIN, ROLE_SECONDARY, ROLE_ACCENT, ROLE_COUNT };

struct scheme {
    struct oklab colours[ROLE_COUNT];
};

/* Draws a scheme, all in gamut, whose first `given_count` colours are those given. The draws do
 * not depend on the harmony, so a change of harmony keeps the main colour. */
struct scheme scheme_draw(struct random random, enum PALETTE_HARMONY harmony,
                          const struct oklab *given, int given_count);

/* 0 for a grey, whose hue means nothing, and 1 for a colour as strong as a drawn one. */
float scheme_colourfulness(struct oklab colour);
