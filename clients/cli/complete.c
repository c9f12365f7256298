/* terrasong complete: what the last of a command line's words may become, one to a line. */
#include <stdlib.h>
#include <string.h>

#include "cli/catalogue.h"
#include "cli/connect.h"
#include "cli/verbs.h"
#include "schema/address.h"

struct completion {
    const char *typed_word;
    struct invocation invocation; /* as far as it has been typed */
    bool for_glide;
    struct settings names;
};

static void offer(const struct completion *completion, const char *word)
{
    if (strncmp(word, completion->typed_word, strlen(completion->typed_word)) == 0)
        puts(word);
}

static bool suits_verb(const struct completion *completion, const struct entry *entry)
{
    const bool is_live = entry->parameter && entry->parameter->when == WHEN_LIVE;
    if (completion->for_glide)
        return is_live && entry->parameter->type <= TYPE_INTEGER;
    switch (completion->invocation.verb) {
    case VERB_GET:
        return entry->parameter || (entry->sent && entry->sent->kind == KIND_STREAM);
    case VERB_SET:
        return is_live;
    case VERB_SEND:
        return entry->command;
    case VERB_WATCH:
        return entry->parameter || (entry->sent && entry->sent->kind != KIND_REPLY);
    default:
        return true;
    }
}

/* An address grows a word at a time, as a path does. The shell drops the repeats. */
static void offer_address(void *context, const struct entry *entry)
{
    const struct completion *completion = context;
    const size_t typed = strlen(completion->typed_word);
    char address[ADDRESS_SIZE];
    if (!suits_verb(completion, entry) || strstr(entry->address, "NAME") ||
        strlen(entry->address) < typed)
        return;
    memcpy(address, entry->address, sizeof address);
    char *slash = strchr(address + (typed ? typed : 1), '/');
    if (slash)
        slash[1] = '\0';
    offer(completion, address);
}

static void offer_names(const struct completion *completion, enum scope scope)
{
    for (int member = 0; member < scope_capacity(scope); member++)
        if (settings_has(&completion->names, scope, member))
            offer(completion, completion->names.names[scope][member]);
}

static void offer_values(struct completion *completion, const char *text)
{
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    const int command = address_command(&address);
    char name[NAME_SIZE];
    if (parameter && parameter->type == TYPE_CHOICE)
        for (int i = 0; parameter_choice_name(parameter, i, name); i++)
            offer(completion, name);
    if (parameter && parameter->type == TYPE_SWITCH) {
        offer(completion, "on");
        offer(completion, "off");
    }
    if (parameter && parameter->slot == PARAM_BIRD_POOL)
        offer_names(completion, SCOPE_POOL);
    if (command == COMMAND_SCENE_LOAD || command == COMMAND_SCENE_SAVE ||
        command == COMMAND_SCENE_DELETE)
        offer_names(completion, SCOPE_SCENE);
    if (command == COMMAND_GLIDE) {
        completion->for_glide = true;
        catalogue_walk(&completion->names, offer_address, completion);
    }
}

static void offer_words(struct completion *completion)
{
    const struct invocation *invocation = &completion->invocation;
    const bool takes_value = invocation->verb == VERB_SET || invocation->verb == VERB_SEND;
    struct error error;
    struct daemon_client client;
    if (invocation->verb == VERB_REPLAY || invocation->count >= verb_rows[invocation->verb].most)
        return;
    if (connect_open(&client, invocation, &error)) {
        catalogue_ask_names(&client, invocation->numbers[OPTION_TIMEOUT], &completion->names);
        daemon_client_close(&client);
    }
    if (!invocation->count || invocation->verb == VERB_WATCH)
        catalogue_walk(&completion->names, offer_address, completion);
    else if (invocation->count == 1 && takes_value)
        offer_values(completion, invocation->words[0]);
}

static void complete(struct completion *completion, int count, char **words)
{
    struct error unfinished;
    const int option = count && !strchr(words[count - 1], '=')
                           ? option_find(&usage_options, words[count - 1])
                           : -1;
    if (option >= 0 && usage_options.rows[option].argument)
        return;
    usage_parse(&completion->invocation, count, words, &unfinished);
    if (*completion->typed_word == '-') {
        for (int id = 0; id < OPTION_ROW_COUNT; id++)
            if (usage_verb_takes(completion->invocation.verb, id))
                offer(completion, usage_options.rows[id].name);
    } else if (completion->invocation.verb < 0) {
        for (int verb = 0; verb < VERB_COMPLETE; verb++)
            offer(completion, verb_rows[verb].name);
    } else {
        offer_words(completion);
    }
}

bool verb_complete(const struct invocation *invocation, struct error *error)
{
    struct completion *completion = calloc(1, sizeof *completion);
    if (!completion)
        return error_set(error, "out of memory");
    completion->typed_word = invocation->words[invocation->count - 1];
    complete(completion, invocation->count - 1, invocation->words);
    free(completion);
    return true;
}
