/* Assertions for the C tests. A failure prints its place and ends the program. */
#ifndef KDPP_TESTS_CHECK_H
#define KDPP_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kdpp.h"

#define CHECK(condition)                                                                   \
  do {                                                                                     \
    if (!(condition)) {                                                                    \
      fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition,       \
              kdpp_last_error());                                                          \
      exit(1);                                                                             \
    }                                                                                      \
  } while (0)

#define OK(call) CHECK((call) == KDPP_OK)

/* The call fails with this status, and with this phrase in its message. */
#define FAILS(call, status, phrase) CHECK((call) == (status) && strstr(kdpp_last_error(), (phrase)))

#endif
