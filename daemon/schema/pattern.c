#include "schema/pattern.h"

#include <stdint.h>
#include <string.h>

#include "schema/text_forms.h"

enum { ADDRESS_WORDS_MAX = 3 };

struct span {
    const char *start;
    int length;
};

/* Bit n is set while the pattern so far can have used up n letters of the word. No word of an
 * address is longer than a NAME, so they all fit. */
typedef uint64_t reach;
_Static_assert(NAME_SIZE < 64, "a reach has a bit for each letter of a name");

bool pattern_has_wildcards(const char *address)
{
    return strpbrk(address, "*?[{") != NULL;
}

static bool class_has(const char *start, const char *end, char letter)
{
    const bool negated = *start == '!';
    if (negated)
        start++;
    for (; start < end; start++) {
        const char low = *start;
        if (start + 2 < end && start[1] == '-')
            start += 2;
        if (letter >= low && letter <= *start)
            return !negated;
    }
    return negated;
}

static reach after_class(reach from, struct span word, const char *start, const char *end)
{
    reach to = 0;
    for (int i = 0; i < word.length; i++)
        if (from >> i & 1 && class_has(start, end, word.start[i]))
            to |= (reach)2 << i;
    return to;
}

static reach after_text(reach from, struct span word, const char *start, const char *end)
{
    const int length = (int)(end - start);
    reach to = 0;
    for (int i = 0; i + length <= word.length; i++)
        if (from >> i & 1 && memcmp(word.start + i, start, (size_t)length) == 0)
            to |= (reach)1 << (i + length);
    return to;
}

static reach after_choices(reach from, struct span word, const char *start, const char *end)
{
    reach to = 0;
    for (const char *comma; start <= end; start = comma + 1) {
        comma = memchr(start, ',', (size_t)(end - start));
        comma = comma ? comma : end;
        to |= after_text(from, word, start, comma);
    }
    return to;
}

static bool word_matches(struct span pattern, struct span word)
{
    const reach all = ((reach)2 << word.length) - 1;
    const char *end = pattern.start + pattern.length;
    reach now = 1;
    for (const char *at = pattern.start; at < end && now; at++) {
        if (*at == '*') {
            now = (now | -now) & all;
        } else if (*at == '?') {
            now = now << 1 & all;
        } else if (*at == '[' || *at == '{') {
            const char *close = memchr(at, *at == '[' ? ']' : '}', (size_t)(end - at));
            if (!close)
                return false;
            if (*at == '[')
                now = after_class(now, word, at + 1, close);
            else
                now = after_choices(now, word, at + 1, close);
            at = close;
        } else {
            now = after_text(now, word, at, at + 1);
        }
    }
    return now >> word.length & 1;
}

/* Returns how many words there are, or 0 if no parameter has that many. */
static int split(const char *address, struct span words[ADDRESS_WORDS_MAX])
{
    int count = 0;
    for (; *address == '/' && count < ADDRESS_WORDS_MAX; count++) {
        words[count] = (struct span){address + 1, (int)strcspn(address + 1, "/")};
        address += 1 + words[count].length;
    }
    return *address ? 0 : count;
}

int pattern_match_slots(const struct settings *settings, const char *pattern, int slots[SLOT_COUNT])
{
    struct span wanted[ADDRESS_WORDS_MAX], words[ADDRESS_WORDS_MAX];
    char folded[ADDRESS_SIZE];
    address_fold(pattern, folded);
    const int depth = split(folded, wanted);
    bool members[SCOPE_COUNT][MEMBERS_MAX] = {[SCOPE_WORLD] = {true}};
    for (int scope = SCOPE_WORLD + 1; depth == ADDRESS_WORDS_MAX && scope < SCOPE_COUNT; scope++)
        for (int member = 0; member < scope_capacity(scope); member++) {
            const char *name = settings->names[scope][member];
            members[scope][member] =
                *name && word_matches(wanted[1], (struct span){name, (int)strlen(name)});
        }

    int count = 0;
    for (const struct parameter *row = parameters; depth && row < parameters + parameter_count;
         row++) {
        if (row->when != WHEN_LIVE || split(row->address, words) != depth ||
            !word_matches(wanted[0], words[0]) ||
            !word_matches(wanted[depth - 1], words[depth - 1]))
            continue;
        for (int member = 0; member < scope_capacity(row->scope); member++)
            if (members[row->scope][member])
                slots[count++] = row->slot + member;
    }
    return count;
}
