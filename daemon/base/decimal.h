/* Numbers to and from decimal text. */
#pragma once

#include <stdbool.h>

enum { DECIMAL_SIZE = 32 };

/* Both write the shortest text that reads back the same, and return its length. */
int decimal_of_float(float number, char text[DECIMAL_SIZE]);
int decimal_of_double(double number, char text[DECIMAL_SIZE]);

/* Reads text that is one finite decimal number and nothing else. A typeset minus sign will do. */
bool number_parse(const char *text, double *number);

/* For saying what is wrong: "2,5" and "1,000" have a comma in a number. */
bool has_comma_in_number(const char *text);
