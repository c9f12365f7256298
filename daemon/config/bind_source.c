#include "config/bind_source.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "base/tokens.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/pattern.h"
#include "schema/text_forms.h"

enum { WORDS_MAX = 4, MIDI_NUMBER_MAX = 127, MIDI_CHANNELS = 16, SLIP_DISTANCE_MAX = 2 };

#define SOURCE_FORMS \
    "give an address such as /1/fader1 or /audio/drop, or cc 21, note 36, program 3 or bend"

static const char *const midi_words[SOURCE_KIND_COUNT] = {[SOURCE_CC] = "cc",
                                                          [SOURCE_NOTE] = "note",
                                                          [SOURCE_PROGRAM] = "program",
                                                          [SOURCE_BEND] = "bend"};

struct words {
    int count;
    const char *list[WORDS_MAX + 1]; /* "" past the last */
};

static bool split(char *text, struct words *words, struct error *error)
{
    words->count = 0;
    for (int i = 0; i <= WORDS_MAX; i++) {
        struct token word;
        if (!token_next(&text, &word, error))
            return false;
        words->list[i] = word.text ? word.text : "";
        if (word.text)
            words->count++;
    }
    return true;
}

static bool read_whole(const char *word, const char *role, int least, int most, int *whole,
                       struct error *error)
{
    double number;
    if (!number_parse(word, &number) || number != round(number) || number < least || number > most)
        return error_set(error,
                         "\"%.80s\" will not do as the %s; give a whole number from %d to %d", word,
                         role, least, most);
    *whole = (int)number;
    return true;
}

static bool parse_midi_kind(const char *word, struct bind_source *source, struct error *error)
{
    struct spelling spelling = spelling_begin(word);
    for (source->kind = SOURCE_CC; source->kind < SOURCE_KIND_COUNT; source->kind++) {
        if (strcasecmp(word, midi_words[source->kind]) == 0)
            return true;
        spelling_offer(&spelling, midi_words[source->kind]);
    }
    if (*spelling.nearest)
        return error_set(error, "\"%.80s\" is no control; did you mean %s?", word,
                         spelling.nearest);
    return error_set(error, "\"%.80s\" is no control; " SOURCE_FORMS, word);
}

static bool parse_midi(const struct words *words, struct bind_source *source, struct error *error)
{
    int next = 1;
    if (!parse_midi_kind(words->list[0], source, error))
        return false;
    if (source->kind != SOURCE_BEND &&
        !read_whole(words->list[next++], "MIDI number", 0, MIDI_NUMBER_MAX, &source->number, error))
        return false;
    if (strcasecmp(words->list[next], "channel") == 0) {
        if (!read_whole(words->list[next + 1], "channel", 1, MIDI_CHANNELS, &source->channel,
                        error))
            return false;
        next += 2;
    }
    return next >= words->count ||
           error_set(error, "\"%.80s\" is a word too many; write it as in: cc 21 channel 2",
                     words->list[next]);
}

/* The others are the server's own, and have no place on the world's time line. */
static bool comes_from_engine(const char *address)
{
    return !address_is_under(address, "/mesh") && !address_is_under(address, "/daemon") &&
           !address_is_under(address, "/bind");
}

static bool take_event(int id, struct bind_source *source, struct error *error)
{
    if (sent_rows[id].kind == KIND_STREAM)
        return error_set(error, "%s is a stream, not an event; let it drive a parameter in a [mod]",
                         source->address);
    if (sent_rows[id].kind != KIND_EVENT || !comes_from_engine(source->address))
        return error_set(error, "%s is only for clients; give an event such as /audio/drop",
                         source->address);
    source->kind = SOURCE_EVENT;
    source->event = id;
    return true;
}

/* An address that is a slip of the finger away from an event would wait for ever. */
static bool check_is_no_slip(const char *address, struct error *error)
{
    struct spelling spelling = spelling_begin(address);
    for (int id = 0; id < SENT_COUNT; id++)
        if (sent_rows[id].kind == KIND_EVENT && comes_from_engine(sent_rows[id].address) &&
            !address_is_under(sent_rows[id].address, address))
            spelling_offer(&spelling, sent_rows[id].address);
    return !*spelling.nearest || spelling.distance > SLIP_DISTANCE_MAX ||
           error_set(error, "there is no event %s; did you mean %s?", address, spelling.nearest);
}

static bool parse_address(const struct words *words, struct bind_source *source,
                          struct error *error)
{
    const char *text = words->list[0];
    if (strlen(text) >= ADDRESS_SIZE || strlen(words->list[1]) >= NAME_SIZE)
        return error_set(error,
                         "\"%.40s...\" is too long; an address has at most %d letters, and "
                         "its argument %d",
                         text, ADDRESS_SIZE - 1, NAME_SIZE - 1);
    if (words->count > 2 || *words->list[1] == '/')
        return error_set(error, "\"%.80s\" is a word too many; give each control its own [bind]",
                         words->list[words->count > 2 ? 2 : 1]);
    if (pattern_has_wildcards(text))
        return error_set(error, "%s has a wildcard; give each control its own [bind]", text);
    address_fold(text, source->address);
    snprintf(source->first, sizeof source->first, "%s", words->list[1]);
    const struct address address = address_split(text);
    if (address_parameter(&address) || address_command(&address) >= 0)
        return error_set(error,
                         "%s is the daemon's own, and acts without a binding; give a controller's "
                         "address, or an event such as /audio/drop",
                         text);
    const int id = sent_find(source->address);
    if (id >= 0)
        return take_event(id, source, error);
    return check_is_no_slip(source->address, error);
}

bool bind_source_parse(const char *text, struct bind_source *source, struct error *error)
{
    char copy[CONFIG_TEXT_SIZE];
    struct words words;
    *source = (struct bind_source){.kind = SOURCE_OSC};
    snprintf(copy, sizeof copy, "%s", text);
    if (!split(copy, &words, error))
        return false;
    if (!words.count)
        return error_set(error, "the control is missing; " SOURCE_FORMS);
    if (*words.list[0] == '/')
        return parse_address(&words, source, error);
    return parse_midi(&words, source, error);
}

void bind_source_format(const struct bind_source *source, char text[ADDRESS_SIZE])
{
    if (!bind_source_is_midi(source)) {
        const char *quote = strpbrk(source->address, " \t") ? "'" : "";
        if (snprintf(text, ADDRESS_SIZE, "%s%s%s", quote, source->address, quote) >= ADDRESS_SIZE)
            *text = '\0';
        return;
    }
    int used = snprintf(text, ADDRESS_SIZE, "%s", midi_words[source->kind]);
    if (source->kind != SOURCE_BEND)
        used += snprintf(text + used, ADDRESS_SIZE - used, " %d", source->number);
    if (source->channel != SOURCE_ANY_CHANNEL)
        snprintf(text + used, ADDRESS_SIZE - used, " channel %d", source->channel);
}

bool bind_source_matches(const struct bind_source *wanted, const struct bind_source *came)
{
    if (wanted->kind != came->kind)
        return false;
    if (!bind_source_is_midi(wanted))
        return strcmp(wanted->address, came->address) == 0;
    return wanted->number == came->number &&
           (wanted->channel == SOURCE_ANY_CHANNEL || wanted->channel == came->channel);
}
