/* A plugin: the Tanimoto similarity of bit fingerprints, which chemists use to compare molecules.
 * It needs the header but not the library:
 *
 *   cc -O2 -shared -fPIC -Iinclude examples-c/tanimoto_plugin.c -o tanimoto.so
 */
#include <stdio.h>
#include <stdlib.h>

#include "kdpp.h"

typedef struct {
  size_t words; /* in one fingerprint */
  uint64_t bits[];
} fingerprints;

static int fail(const kdpp_host *host, const char *message) {
  host->set_error(host, message);
  return 1;
}

static int create(const kdpp_host *host, size_t *items, void **state) {
  const double *values = NULL;
  size_t rows = 0, columns = 0;
  host->get_matrix(host, "fingerprints", &values, &rows, &columns);

  size_t words = (columns + 63) / 64;
  fingerprints *packed = calloc(1, sizeof *packed + rows * words * sizeof(uint64_t));
  if (!packed) return fail(host, "there is not enough memory");
  packed->words = words;
  for (size_t at = 0; at < rows * columns; at++) {
    size_t row = at / columns, column = at % columns;
    if (values[at] != 0 && values[at] != 1) {
      char message[80];
      snprintf(message, sizeof message, "fingerprints hold only 0 and 1, not %g", values[at]);
      free(packed);
      return fail(host, message);
    }
    packed->bits[row * words + column / 64] |= (uint64_t)values[at] << column % 64;
  }
  *items = rows;
  *state = packed;
  return 0;
}

/* The bits that two fingerprints share, over the bits that either has. */
static int entries(size_t count, const size_t *i, const size_t *j, double *out, void *state) {
  const fingerprints *packed = state;
  for (size_t t = 0; t < count; t++) {
    const uint64_t *a = packed->bits + i[t] * packed->words;
    const uint64_t *b = packed->bits + j[t] * packed->words;
    int both = 0, either = 0;
    for (size_t word = 0; word < packed->words; word++) {
      both += __builtin_popcountll(a[word] & b[word]);
      either += __builtin_popcountll(a[word] | b[word]);
    }
    out[t] = either ? (double)both / either : 1;
  }
  return 0;
}

const kdpp_plugin *kdpp_plugin_v1(void);

const kdpp_plugin *kdpp_plugin_v1(void) {
  static const kdpp_option_info options[] = {
      {"fingerprints", "one row of 0s and 1s an item", NULL, KDPP_OPTION_MATRIX},
  };
  static const kdpp_plugin plugin = {
      .size = sizeof plugin,
      .name = "example.tanimoto",
      .help = "The Tanimoto similarity of bit fingerprints.",
      .options = options,
      .option_count = sizeof options / sizeof *options,
      .thread_safe = 1,
      .symmetric = 1,
      .create = create,
      .entries = entries,
      .destroy = free,
  };
  return &plugin;
}
