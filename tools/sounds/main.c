/* Makes one of the default sounds. The name of the file says which: the build asks for
 * .../pools/wind/wind3.flac, .../demo.flac and so on. The same name gives the same sound. */
#include <stdio.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "recipes.h"

static const struct {
    const char *name;
    enum POOL_GENERATOR kind;
} pools[] = {{"wind", POOL_GENERATOR_WIND},
             {"surf", POOL_GENERATOR_SURF},
             {"rain", POOL_GENERATOR_RAIN},
             {"crickets", POOL_GENERATOR_CRICKETS}};

static bool make_named(const char *name, struct tape *tape, struct error *error)
{
    struct random random = random_stream(0, name);
    if (!strcmp(name, "demo.flac")) {
        *tape = make_demo(&random);
        return true;
    }
    for (int pool = 0; pool < COUNT_OF(pools); pool++)
        for (int index = 0; index < CLIPS_PER_POOL; index++) {
            char known[32];
            snprintf(known, sizeof known, "%s%d.flac", pools[pool].name, index + 1);
            if (!strcmp(name, known)) {
                *tape = make_clip(pools[pool].kind, index, &random);
                return true;
            }
        }
    return error_set(error,
                     "there is no sound \"%.80s\"; ask for demo.flac, or for wind, surf, rain or "
                     "crickets with a number from 1 to %d, as in wind1.flac",
                     name, CLIPS_PER_POOL);
}

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: make_sounds FILE\n", stderr);
        return 2;
    }
    const char *path = words[1], *slash = strrchr(path, '/');
    struct tape tape = {0};
    struct error error;
    cpu_flush_denormals();
    const bool made =
        make_named(slash ? slash + 1 : path, &tape, &error) && tape_write(&tape, path, &error);
    tape_clear(&tape);
    if (!made)
        fprintf(stderr, "make_sounds: %s\n", error.text);
    return !made;
}
