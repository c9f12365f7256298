/* Numbers and text survive the log format. */
#include "support/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/random.h"
#include "base/utf8.h"
#include "net/log_line.h"

static void floats_read_back_exactly(void **state)
{
    struct random random = random_stream(1, "floats");
    (void)state;
    for (int i = 0; i < 300000; i++) {
        const uint32_t bits = (uint32_t)random_bits(&random);
        float number = random_unit(&random);
        char text[DECIMAL_SIZE];
        if (i % 2)
            memcpy(&number, &bits, sizeof number);
        if (!isfinite(number))
            continue;
        const int length = decimal_of_float(number, text);
        assert_int_equal(length, strlen(text));
        if (strtof(text, NULL) != number)
            fail_msg("%a was written as %s", number, text);
    }
}

static void floats_are_as_short_as_they_were_typed(void **state)
{
    static const char *const typed[] = {"0",        "1",        "-2.5",  "0.1", "120.003",
                                        "0.000123", "16777215", "1e+20", NULL};
    (void)state;
    for (const char *const *text = typed; *text; text++) {
        char written[DECIMAL_SIZE];
        decimal_of_float(strtof(*text, NULL), written);
        assert_string_equal(written, *text);
    }
}

static void any_text_reads_back_from_one_line(void **state)
{
    struct random random = random_stream(2, "texts");
    (void)state;
    for (int i = 0; i < 20000; i++) {
        char raw[24] = "", text[64], line[LOG_LINE_SIZE];
        struct message message;
        struct error error;
        double seconds;
        for (int at = random_below(&random, sizeof raw - 1); at--;)
            raw[at] = (char)(1 + random_below(&random, 255));
        utf8_copy(text, sizeof text, raw);
        message_init(&message, "/clip/start");
        message_add_text(&message, text);
        message_add_integer(&message, -i);
        const size_t length = log_line_format(line, 12.48, &message);
        assert_int_equal(strcspn(line, "\r\n"), length - 1);
        line[length - 1] = '\0';
        assert_true(log_line_parse(line, &seconds, &message, &error));
        assert_string_equal(message.arguments[0].text, text);
        assert_true(message.arguments[1].number == -i && seconds == 12.48);
    }
}

static void stray_bytes_become_latin_1_and_cuts_fall_between_characters(void **state)
{
    char text[8];
    (void)state;
    utf8_copy(text, sizeof text, "V\xf6gel");
    assert_string_equal(text, "V\u00f6gel");
    utf8_copy(text, sizeof text, "\u9ce5\u9ce5\u9ce5");
    assert_string_equal(text, "\u9ce5\u9ce5");
}

static void escapes_of_json_are_understood(void **state)
{
    char line[] = "1 /a s \"\\ud83d\\udc26 \\u00e9\\/\"";
    struct message message;
    struct error error;
    double seconds;
    (void)state;
    assert_true(log_line_parse(line, &seconds, &message, &error));
    assert_string_equal(message.arguments[0].text, "\U0001f426 \u00e9/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_read_back_exactly),
        cmocka_unit_test(floats_are_as_short_as_they_were_typed),
        cmocka_unit_test(any_text_reads_back_from_one_line),
        cmocka_unit_test(stray_bytes_become_latin_1_and_cuts_fall_between_characters),
        cmocka_unit_test(escapes_of_json_are_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
