/* Adding kinds of kernel from C. The arguments are four shared libraries: the Tanimoto plugin, a
 * copy of it, one whose table is too short, and one with no entry point. */
#include <math.h>

#include "check.h"

static int alive;

static int create(const kdpp_host *host, size_t *items, void **state) {
  int64_t count = 0;
  double level = 1;
  const char *word = "";
  const double *reals = NULL;
  const size_t *list = NULL;
  size_t length = 0;
  CHECK(host->size == sizeof *host && host->get_int(host, "count", &count));
  if (count < 0) return host->set_error(host, "count must not be negative"), 1;
  if (count == 1) host->get_text(host, "count", &word);
  if (host->get_real(host, "level", &level)) {
    CHECK(host->get_text(host, "word", &word) && !strcmp(word, "hello"));
    CHECK(host->get_reals(host, "reals", &reals, &length) && length == 1 && reals[0] == 2.5);
    CHECK(host->get_items(host, "list", &list, &length) && length == 2 && list[1] == 9);
  }
  *items = (size_t)count;
  *state = memcpy(malloc(sizeof level), &level, sizeof level);
  alive++;
  return 0;
}

static int entries(size_t count, const size_t *i, const size_t *j, double *out, void *state) {
  for (size_t t = 0; t < count; t++) out[t] = i[t] == j[t] ? *(double *)state : 0;
  return 0;
}

static void destroy(void *state) { free(state), alive--; }

static const char *label(size_t item, void *state) { return state && item == 2 ? "third" : NULL; }

static void added_from_a_table(void) {
  kdpp_option_info infos[] = {
      {"count", "how many items", NULL, KDPP_OPTION_INT}, {"level", NULL, "1", KDPP_OPTION_REAL},
      {"word", "", "none", KDPP_OPTION_TEXT},             {"reals", "", "none", KDPP_OPTION_REALS},
      {"list", "", "none", KDPP_OPTION_ITEMS}};
  char name[] = "test_identity";
  kdpp_plugin table = {sizeof table, name, "Level.", infos, 5, 0, 1, create, NULL, destroy, label};
  FAILS(kdpp_registry_add(NULL), KDPP_INVALID_ARGUMENT, "NULL");
  FAILS(kdpp_registry_add(&table), KDPP_INVALID_ARGUMENT, "entries");
  table.entries = entries;
  FAILS(kdpp_registry_add(&table), KDPP_INVALID_ARGUMENT, "dot");
  name[4] = '.';
  OK(kdpp_registry_add(&table));
  FAILS(kdpp_registry_add(&table), KDPP_INVALID_ARGUMENT, "taken");
  memset(name, 0, sizeof name), memset(infos, 0, sizeof infos);

  const kdpp_option_info *described;
  size_t count, item, list[] = {4, 9};
  OK(kdpp_registry_describe("test.identity", NULL, &described, &count));
  CHECK(count == 5 && !strcmp(described[0].help, "how many items") && !described[0].default_text);
  kdpp_kernel *kernel;
  kdpp_options *options = kdpp_options_new();
  FAILS(kdpp_kernel_new("test.identity", options, &kernel), KDPP_INVALID_ARGUMENT, "count");
  OK(kdpp_options_set_int(options, "count", -1));
  FAILS(kdpp_kernel_new("test.identity", options, &kernel), KDPP_CALLBACK, "must not be negative");
  OK(kdpp_options_set_int(options, "count", 1));
  FAILS(kdpp_kernel_new("test.identity", options, &kernel), KDPP_CALLBACK, "must be text");
  OK(kdpp_options_set_int(options, "count", 10));
  OK(kdpp_options_set_real(options, "level", -1));
  OK(kdpp_options_set_text(options, "word", "hello"));
  OK(kdpp_options_set_real(options, "reals", 2.5));
  OK(kdpp_options_set_items(options, "list", list, 2));
  FAILS(kdpp_kernel_new("test.identity", options, &kernel), KDPP_INVALID_KERNEL, "item 0");
  OK(kdpp_options_set_int(options, "level", 3));
  OK(kdpp_kernel_new("test.identity", options, &kernel));

  double log_det;
  OK(kdpp_kernel_log_det(kernel, list, 2, &log_det));
  OK(kdpp_kernel_find(kernel, "third", &item));
  CHECK(alive == 1 && fabs(log_det - log(9)) < 1e-14 && item == 2 && !kdpp_kernel_label(kernel, 1));
  kdpp_kernel_free(kernel);
  kdpp_options_free(options);
  CHECK(alive == 0);
}

static void loaded_from_libraries(char **paths) {
  size_t before = kdpp_registry_size();
  FAILS(kdpp_registry_load("no-such-plugin.so"), KDPP_IO, "no-such-plugin.so");
  FAILS(kdpp_registry_load(paths[2]), KDPP_INVALID_ARGUMENT, "too short");
  FAILS(kdpp_registry_load(paths[3]), KDPP_INVALID_ARGUMENT, "kdpp_plugin_v1");
  OK(kdpp_registry_load(paths[0]));
  OK(kdpp_registry_load(paths[0]));
  FAILS(kdpp_registry_load(paths[1]), KDPP_INVALID_ARGUMENT, "taken");
  CHECK(kdpp_registry_size() == before + 1);
  CHECK(!strcmp(kdpp_registry_name(before), "example.tanimoto"));

  /* The first two molecules are the same, and the third shares one of three bits with them. */
  double bits[] = {1, 1, 0, 1, 1, 0, 0, 1, 1}, matrix[4];
  const char *methods[] = {"spectral", "down-up", "swap"};
  kdpp_kernel *kernel;
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_matrix(options, "fingerprints", bits, 3, 3));
  OK(kdpp_kernel_new("example.tanimoto", options, &kernel));
  for (int method = 0; method < 3; method++) {
    kdpp_sampler *sampler;
    kdpp_options *choice = kdpp_options_new();
    size_t items[2];
    OK(kdpp_options_set_text(choice, "method", methods[method]));
    OK(kdpp_sampler_new(kernel, 2, 1, choice, &sampler));
    OK(kdpp_sampler_draw(sampler, items, 2, NULL));
    OK(kdpp_kernel_submatrix(kernel, items, 2, matrix, 4));
    CHECK(items[1] == 2 && matrix[1] == 1 / 3.0);
    kdpp_sampler_free(sampler);
    kdpp_options_free(choice);
  }
  kdpp_kernel_free(kernel);
  bits[4] = 2;
  OK(kdpp_options_set_matrix(options, "fingerprints", bits, 3, 3));
  FAILS(kdpp_kernel_new("example.tanimoto", options, &kernel), KDPP_CALLBACK, "only 0 and 1");
  kdpp_options_free(options);
}

int main(int argc, char **argv) {
  CHECK(argc == 5);
  added_from_a_table();
  loaded_from_libraries(argv + 1);
  return 0;
}
