/* The rows of the tables in words, for `terrasong list` and the reference. */
#pragma once

#include "schema/command.h"
#include "schema/sent.h"

enum { ROW_TEXT_SIZE = 512 };

/* "0..100 m/s", "on | off" or "flight | island". */
void row_text_range(const struct parameter *parameter, char text[ROW_TEXT_SIZE]);

/* The default, as a config would give it. */
void row_text_default(const struct parameter *parameter, char text[ROW_TEXT_SIZE]);

/* "s name [f seconds 0..86400]"; "" for a command that takes nothing. */
void row_text_arguments(const struct command_row *row, char text[ROW_TEXT_SIZE]);

/* "iif count place bpm", "32f heights, 0..1" or "iiii*fff epoch column row first x y z". */
void row_text_values(const struct sent_row *row, char text[ROW_TEXT_SIZE]);
