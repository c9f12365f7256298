/* Numbers as the shortest text that reads back the same. */
#pragma once

enum { DECIMAL_SIZE = 32 };

/* Both return the length. */
int decimal_of_float(float number, char text[DECIMAL_SIZE]);
int decimal_of_double(double number, char text[DECIMAL_SIZE]);
