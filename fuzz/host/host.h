/* A host that lets the fuzzer's bytes decide its calls. Past their end, every choice is 0. */
#ifndef KDPP_FUZZ_HOST_H
#define KDPP_FUZZ_HOST_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kdpp.h"

enum { SMALL = 12, ROOM = 256 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define EXPECT(condition)                                                               \
  do {                                                                                  \
    if (!(condition)) {                                                                 \
      fprintf(stderr, "FINDING %s:%d: %s\nlast error: %s\n", __FILE__, __LINE__,        \
              #condition, kdpp_last_error());                                           \
      abort();                                                                          \
    }                                                                                   \
  } while (0)

/* Whether a call succeeded. It may fail in any way but KDPP_INTERNAL. */
#define TRY(call) succeeded(#call, (call))
int succeeded(const char *call, kdpp_status status);

/* With KDPP_TRACE set, a replay prints what it does. */
#define TRACE(...) ((void)(tracing && fprintf(stderr, __VA_ARGS__)))
extern int tracing;

/* What the last options said about the items. */
typedef struct {
  size_t items[SMALL], count;
} item_list;
extern item_list included, excluded;

/* How long lists with a value for each item (or column) should be. */
extern size_t list_length;

void start_input(const uint8_t *bytes, size_t size);
int input_remains(void);
size_t below(size_t bound);
size_t some_size(void);
void some_reals(double *values, size_t count);
item_list some_items(void);
kdpp_options *some_options(const kdpp_option_info *table, size_t count);
kdpp_options *options_of(const char *call);

void sample(const kdpp_kernel *kernel);

#endif
