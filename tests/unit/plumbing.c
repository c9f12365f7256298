/* The heap, drafts and the option parser, which several folders rely on. */
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "base/option_table.h"
#include "base/random.h"
#include "base/text_file.h"

static void the_heap_gives_the_earliest_and_keeps_the_order_of_equals(void **state)
{
    enum { CAPACITY = 100 };
    struct heap heap = {0};
    struct heap_entry entries[CAPACITY];
    struct {
        int frame, turn;
        bool waits;
    } items[CAPACITY] = {0};
    struct random random = random_stream(1, "heap");
    (void)state;
    for (int turn = 0; turn < 20000; turn++) {
        if (!heap.count || (heap.count < CAPACITY && random_below(&random, 2))) {
            const int frame = random_below(&random, 8), item = heap_push(&heap, entries, frame);
            assert_in_range(item, 0, CAPACITY - 1);
            assert_false(items[item].waits);
            items[item].frame = frame;
            items[item].turn = turn;
            items[item].waits = true;
            continue;
        }
        const int64_t frame = heap_first_frame(&heap, entries);
        const int first = heap_pop(&heap, entries);
        assert_true(items[first].waits && items[first].frame == frame);
        items[first].waits = false;
        for (int i = 0; i < CAPACITY; i++)
            assert_true(!items[i].waits || items[i].frame > frame ||
                        (items[i].frame == frame && items[i].turn > items[first].turn));
    }
}

static void assert_holds(const char *path, const char *text)
{
    struct text_file file;
    struct error error;
    assert_true(text_file_read(&file, path, PATH_MAX, &error));
    assert_string_equal(file.bytes, text);
    free(file.bytes);
}

static void a_draft_replaces_a_file_whole_or_not_at_all(void **state)
{
    char folder[] = "/tmp/terrasong-draft-XXXXXX", path[PATH_MAX];
    struct draft draft;
    (void)state;
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/kept", folder);

    assert_true(draft_open(&draft, path));
    fputs("left by a crash", draft.out);
    fclose(draft.out);
    assert_int_not_equal(access(path, F_OK), 0);

    assert_true(draft_open(&draft, path));
    fputs("first", draft.out);
    assert_true(draft_commit(&draft, DRAFT_SYNCED));
    assert_holds(path, "first");

    assert_true(draft_open(&draft, path));
    fputs("second", draft.out);
    draft_discard(&draft);
    assert_holds(path, "first");

    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0); /* no draft is left */
}

/* What a scan finds, as text. */
static const char *scanned(struct option_table table, const char *line)
{
    static const struct option_row rows[] = {
        {"--help", NULL, "", .letter = 'h'},
        {"--config", "FILE", "", .letter = 'c'},
        {"--count", "N", "", .value = OPTION_VALUE_INTEGER, .min = -5, .max = 5}};
    static char result[2 * sizeof(struct error)];
    char copy[100], *words[10];
    struct option_scan scan = {.table = &table, .words = words};
    struct option_given given;
    struct error error;
    enum option_found found;
    table.rows = rows;
    table.count = COUNT_OF(rows);
    snprintf(copy, sizeof copy, "%s", line);
    for (char *rest = copy; rest;)
        words[scan.count++] = strsep(&rest, " ");
    FILE *out = fmemopen(result, sizeof result, "w");
    assert_non_null(out);
    while ((found = option_next(&scan, &given, &error)) == FOUND_OPTION || found == FOUND_WORD)
        fprintf(out, "%s(%s)", found == FOUND_OPTION ? rows[given.id].name : "", given.text);
    if (found == FOUND_ERROR)
        fputs(error.text, out);
    fclose(out);
    return result;
}

static void options_and_words_are_told_apart(void **state)
{
    const struct option_table daemon = {.abbreviates = true}, client = {.dashed_words = true};
    (void)state;
    assert_string_equal(scanned(daemon, "--conf a -hcb --count=-2 -"),
                        "--config(a)--help()--config(b)--count(-2)(-)");
    assert_string_equal(scanned(client, "set -3 --count -2 -x -h -- --help"),
                        "(set)(-3)--count(-2)(-x)--help()(--help)");
    assert_string_equal(scanned(client, "--conf a"),
                        "there is no option --conf; did you mean --config?");
    assert_string_equal(scanned(daemon, "-c"), "-c needs a value: FILE");
    assert_string_equal(scanned(client, "--help=1"), "--help takes no value");
    assert_string_equal(scanned(client, "--count 1.5"),
                        "--count: \"1.5\" will not do; give a whole number from -5 to 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heap_gives_the_earliest_and_keeps_the_order_of_equals),
        cmocka_unit_test(a_draft_replaces_a_file_whole_or_not_at_all),
        cmocka_unit_test(options_and_words_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
