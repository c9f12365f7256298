#include "web/health.h"

#include "net/received.h"
#include "schema/sent.h"

static json_t *warning_json(const char *key, const char *problem, const char *remedy)
{
    return json_pack("{ssssss}", "key", key, "problem", problem, "remedy", remedy);
}

void health_take(struct daemon_health *health, const struct message *message)
{
    const int id = sent_find(message->address);
    if (!health->arriving)
        health->arriving = json_array();
    if (id == SENT_REPORT_WARNING)
        json_array_append_new(health->arriving,
                              warning_json(received_text(message, 0), received_text(message, 1),
                                           received_text(message, 2)));
    if (id != SENT_REPORT_WARNING_COUNT)
        return;
    if ((double)json_array_size(health->arriving) == received_number(message, 0)) {
        json_decref(health->warnings);
        health->warnings = json_incref(health->arriving);
    }
    json_decref(health->arriving);
    health->arriving = NULL;
}

void health_forget(struct daemon_health *health)
{
    json_decref(health->warnings);
    json_decref(health->arriving);
    *health = (struct daemon_health){0};
}

bool health_is_well(const struct daemon_health *health)
{
    return health->warnings && json_array_size(health->warnings) == 0;
}

static json_t *sentences_of(const json_t *details)
{
    json_t *sentences = json_array();
    for (size_t i = 0; i < json_array_size(details); i++) {
        const json_t *warning = json_array_get(details, i);
        json_array_append_new(sentences,
                              json_sprintf("%s: %s",
                                           json_string_value(json_object_get(warning, "problem")),
                                           json_string_value(json_object_get(warning, "remedy"))));
    }
    return sentences;
}

json_t *health_json(const struct daemon_health *health)
{
    json_t *details =
        health->warnings
            ? json_incref(health->warnings)
            : json_pack("[o]", warning_json("daemon", "terrasongd does not answer",
                                            "start it, or give the bridge its --daemon"));
    return json_pack("{soso}", "warnings", sentences_of(details), "warning", details);
}
