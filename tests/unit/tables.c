/* Every row of the tables keeps the rules of the wire. */
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

#include "messages/announce.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/text_forms.h"
#include "schema/validator.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_distinct_leaves_of_lower_case_words),
        cmocka_unit_test(defaults_are_valid_and_each_address_finds_its_slot),
        cmocka_unit_test(the_longest_form_of_each_event_fits_a_datagram),
        cmocka_unit_test(arguments_have_a_name_each_or_one_for_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
