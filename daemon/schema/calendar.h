/* Dates and weekdays as a config writes them. A date is a count of days from 1 January 1970. */
#pragma once

#include "base/error.h"

enum { DAYS_PER_WEEK = 7, EVERY_WEEKDAY = (1 << DAYS_PER_WEEK) - 1 };

/* The month and the day count from 1. */
int calendar_date(int year, int month, int day);

/* 0 is Monday. */
int calendar_weekday(int date);

/* Reads YYYY-MM-DD. False if the text is anything else, or names a day that there is not. */
bool calendar_parse_date(const char *text, int *date);

/* Reads text such as "mon, Wednesday, fri-sun" as a bit for each weekday. Empty is every day. */
bool calendar_parse_weekdays(const char *text, unsigned *weekdays, struct error *error);
