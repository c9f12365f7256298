/* Every row of the tables keeps the rules of the wire. */
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "messages/announce.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/text_forms.h"
#include "schema/validator.h"
#include "terrain/land.h"

enum { ROWS_MAX = 1024 };

static int list_addresses(const char *addresses[ROWS_MAX])
{
    int count = 0;
    for (int i = 0; i < parameter_count; i++)
        addresses[count++] = parameters[i].address;
    for (int id = 0; id < COMMAND_ROW_COUNT; id++)
        addresses[count++] = command_rows[id].address;
    for (int id = 0; id < SENT_COUNT; id++)
        addresses[count++] = sent_rows[id].address;
    return count;
}

/* The one exception is /list, whose answers lie under it. */
static void addresses_are_distinct_leaves_of_lower_case_words(void **state)
{
    const char *addresses[ROWS_MAX];
    const int count = list_addresses(addresses);
    (void)state;
    for (int i = 0; i < count; i++) {
        char named[ADDRESS_SIZE];
        address_of_member(addresses[i], "name", named);
        if (strspn(named, "abcdefghijklmnopqrstuvwxyz_/") != strlen(named))
            fail_msg("%s is not made of lower-case words", addresses[i]);
        for (int j = 0; j < count; j++)
            if (i != j && address_is_under(addresses[i], addresses[j]) &&
                addresses[j] != command_rows[COMMAND_LIST].address)
                fail_msg("%s lies at or under %s", addresses[i], addresses[j]);
    }
}

static void defaults_are_valid_and_each_address_finds_its_slot(void **state)
{
    struct settings *settings = malloc(sizeof *settings);
    (void)state;
    assert_non_null(settings);
    settings_init(settings);
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++)
        settings->names[scope][scope_capacity(scope) - 1][0] = 'z';
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        const int slot = row->slot + scope_capacity(row->scope) - 1;
        char address[ADDRESS_SIZE];
        struct error error;
        float number;
        settings_address(settings, slot, address);
        assert_int_equal(address_slot(settings, address), slot);
        assert_true(strlen(row->help) > 5);
        if (!parameter_is_text(row))
            assert_true(row->initial >= row->min && row->initial <= parameter_max(row));
        else if (!validate_text(row, row->initial_text, REFUSE_OUT_OF_RANGE, &number, &error))
            fail_msg("%s: %s", address, error.text);
    }
    free(settings);
}

static void the_longest_form_of_each_event_fits_a_datagram(void **state)
{
    char text[CONFIG_TEXT_SIZE] = "";
    (void)state;
    memset(text, 0xe9, sizeof text - 1);
    for (int id = 0; id < SENT_COUNT; id++) {
        struct announcement announcement;
        const char *types = sent_rows[id].types;
        int numbers = 0;
        assert_int_equal(strspn(types, "ifs*"), strlen(types));
        for (const char *type = types; *type; type++)
            numbers += *type != 's';
        assert_true(numbers <= EVENT_NUMBERS_MAX);
        announce_event(&announcement, &(struct event){.sent = id, .texts = {text, text}});
        assert_true(message_bytes(&announcement.message) + PREFIX_SIZE <= DATAGRAM_BYTES_MAX);
    }
}

static void arguments_have_a_name_each_or_one_for_all(void **state)
{
    (void)state;
    for (const struct sent_row *row = sent_rows; row < sent_rows + SENT_COUNT; row++) {
        const char *names = row->names, *word;
        size_t count = 0;
        while (list_next(&names, " ", &word))
            count++;
        if (count != 1 && count != strlen(row->types) && !strchr(row->types, '*'))
            fail_msg("%s has %zu names for the types %s", row->address, count, row->types);
    }
}

static bool changes_the_land(const struct parameter *row, enum TERRAIN_SHAPE shape)
{
    static struct settings settings;
    struct land before, after;
    settings_init(&settings);
    settings.names[SCOPE_BIOME][0][0] = 'z';
    settings.numbers[PARAM_TERRAIN_SHAPE] = (float)shape;
    land_init(&before, &settings);
    struct value value = {.number = row->initial == row->max ? row->min : row->max};
    if (parameter_is_text(row))
        value = (struct value){.text = "#123456"};
    settings_store(&settings, row->slot, &value);
    land_init(&after, &settings);
    return !land_same(&before, &after);
}

static void the_rows_that_rebuild_the_mesh_are_those_that_change_the_land(void **state)
{
    (void)state;
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        if (row->when != WHEN_LIVE)
            continue;
        const bool changes = changes_the_land(row, TERRAIN_SHAPE_FLIGHT) ||
                             changes_the_land(row, TERRAIN_SHAPE_ISLAND);
        if (changes != row->rebuilds_mesh)
            fail_msg("%s must %sbe marked MESH", row->address, changes ? "" : "not ");
        assert_false(changes && parameter_may_be_modulated(row));
    }
    assert_true(parameter_may_be_modulated(parameter_of_slot(PARAM_CAMERA_HEADING)));
}

static void choices_are_named_in_the_order_of_their_enums(void **state)
{
    const struct parameter *layout = parameter_of_slot(PARAM_MIX_LAYOUT);
    char name[NAME_SIZE];
    (void)state;
    assert_true(parameter_choice_name(layout, MIX_LAYOUT_7_1_4, name));
    assert_string_equal(name, "7.1.4");
    assert_true(parameter_choice_name(layout, MIX_LAYOUT_RING8, name));
    assert_string_equal(name, "ring8");
    assert_false(parameter_choice_name(layout, MIX_LAYOUT_COUNT, name));
}

static void assert_is_in_scope(const char *address, enum scope scope)
{
    if (address_split(address).scope != scope || !strstr(address, "NAME") != (scope == SCOPE_WORLD))
        fail_msg("%s does not suit its row's scope", address);
}

static void each_address_suits_its_scope(void **state)
{
    (void)state;
    for (int i = 0; i < parameter_count; i++)
        assert_is_in_scope(parameters[i].address, parameters[i].scope);
    for (int id = 0; id < COMMAND_ROW_COUNT; id++)
        assert_is_in_scope(command_rows[id].address, command_rows[id].scope);
    for (int id = 0; id < SENT_COUNT; id++) {
        char address[ADDRESS_SIZE];
        assert_is_in_scope(sent_rows[id].address, sent_rows[id].scope);
        address_of_member(sent_rows[id].address, "first", address);
        assert_int_equal(sent_find(address), id);
    }
}

static void a_filter_may_name_one_member_of_a_section(void **state)
{
    static const char row[] = "/pool/NAME/level";
    static const struct {
        const char *prefixes;
        bool passes;
    } cases[] = {{"", true},
                 {"/pool", true},
                 {"/beat /pool/rain", true},
                 {"/pool/rain/level", true},
                 {"/pool/rain/gain_db", false},
                 {"/beat/rain/level", false}};
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct filter filter = {0};
        struct error error;
        assert_true(filter_add(&filter, cases[i].prefixes, &error));
        assert_int_equal(filter_passes_row(&filter, row), cases[i].passes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_distinct_leaves_of_lower_case_words),
        cmocka_unit_test(defaults_are_valid_and_each_address_finds_its_slot),
        cmocka_unit_test(the_longest_form_of_each_event_fits_a_datagram),
        cmocka_unit_test(arguments_have_a_name_each_or_one_for_all),
        cmocka_unit_test(the_rows_that_rebuild_the_mesh_are_those_that_change_the_land),
        cmocka_unit_test(choices_are_named_in_the_order_of_their_enums),
        cmocka_unit_test(each_address_suits_its_scope),
        cmocka_unit_test(a_filter_may_name_one_member_of_a_section),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
