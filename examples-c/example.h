/* What the examples share: stopping on an error, and a clock. Include it first. */
#ifndef KDPP_EXAMPLE_H
#define KDPP_EXAMPLE_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kdpp.h"

/* Ends the program with the library's message if a call failed. */
static inline void check(kdpp_status status) {
  if (status != KDPP_OK) {
    fprintf(stderr, "error: %s\n", kdpp_last_error());
    exit(1);
  }
}

/* Zeroed memory, or the end of the program. */
static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) {
    fprintf(stderr, "error: out of memory\n");
    exit(1);
  }
  return memory;
}

static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
