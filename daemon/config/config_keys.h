/* What a config's sections and keys stand for, and what was meant by those that stand for nothing.
 */
#pragma once

#include "config/ini_file.h"
#include "schema/settings.h"

struct config_section {
    enum scope scope;
    char name[NAME_SIZE]; /* the member's, or in the WORLD scope the first word of its addresses */
};

bool config_section_parse(const char *text, struct config_section *section, struct error *error);

/* The slot that a key names, or -1. In a scene, a key may be the address of any live parameter, and
 * `*in_scene` says that it was. */
int config_key_slot(const struct settings *settings, const struct config_section *section,
                    const char *key, bool *in_scene, struct error *error);

enum ini_comments config_comments_of(const struct parameter *parameter);

/* The index for a new member: the one that it has in `former`, which may be NULL, or else a free
 * one. -1 if there is none. */
int config_pick_member(const struct settings *settings, const struct settings *former,
                       enum scope scope, const char *name);
