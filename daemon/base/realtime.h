/* The mark of a function that runs on the JACK thread: it never allocates, locks, prints or waits.
 * It stands after the parameter list of the declaration. */
#pragma once

#if defined(__has_attribute)
#if __has_attribute(nonblocking)
#define REALTIME __attribute__((nonblocking))
#endif
#endif
#ifndef REALTIME
#define REALTIME
#endif
