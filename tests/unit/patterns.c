/* The wildcard matcher, against the C library's. */
#include "support/unit.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "schema/pattern.h"

static int make_settings(void **state)
{
    struct settings *settings = *state = malloc(sizeof *settings);
    if (!settings)
        return -1;
    settings_init(settings);
    snprintf(settings->names[SCOPE_POOL][3], NAME_SIZE, "rain");
    snprintf(settings->names[SCOPE_POOL][9], NAME_SIZE, "a-name-of-all-thirty-two-letters");
    return 0;
}

static int free_settings(void **state)
{
    free(*state);
    return 0;
}

static void blur(const char *address, struct random *random, char pattern[ADDRESS_SIZE])
{
    static const char *const wildcards[] = {"*", "*", "?", "[a-m]", "[!e]", "*?", "[ae_]"};
    int used = 0;
    for (; *address && used < ADDRESS_SIZE - 8; address++)
        if (*address != '/' && random_below(random, 3) == 0)
            used += snprintf(pattern + used, 8, "%s",
                             wildcards[random_below(random, COUNT_OF(wildcards))]);
        else if (*address == '/' || random_below(random, 8))
            pattern[used++] = *address;
    pattern[used] = '\0';
}

static void wildcards_match_as_the_shell_does(void **state)
{
    const struct settings *settings = *state;
    struct random random = random_stream(3, "patterns");
    int total = 0;
    for (int round = 0; round < 1500; round++) {
        char address[ADDRESS_SIZE], pattern[ADDRESS_SIZE];
        int slots[SLOT_COUNT], expected = 0, chosen;
        do
            chosen = random_below(&random, SLOT_COUNT);
        while (!settings_has_slot(settings, chosen));
        settings_address(settings, chosen, address);
        blur(address, &random, pattern);
        const int count = pattern_match_slots(settings, pattern, slots);
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            if (!settings_has_slot(settings, slot) || parameter_of_slot(slot)->when != WHEN_LIVE)
                continue;
            settings_address(settings, slot, address);
            if (fnmatch(pattern, address, FNM_PATHNAME) == 0 &&
                (expected == count || slots[expected++] != slot))
                fail_msg("%s should match %s", pattern, address);
        }
        assert_int_equal(count, expected);
        total += count;
    }
    assert_true(total > 100);
}

static void braces_offer_choices(void **state)
{
    int slots[SLOT_COUNT];
    assert_int_equal(pattern_match_slots(*state, "/terrain/{size,speed,nothing}", slots), 2);
    assert_int_equal(pattern_match_slots(*state, "/terrain/s{p,pe,}{,e}ed", slots), 1);
    assert_int_equal(slots[0], PARAM_TERRAIN_SPEED);
    assert_int_equal(pattern_match_slots(*state, "/terrain/{speed", slots), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wildcards_match_as_the_shell_does),
        cmocka_unit_test(braces_offer_choices),
    };
    return cmocka_run_group_tests(tests, make_settings, free_settings);
}
