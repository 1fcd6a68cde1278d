/* Makes a small kernel of any kind, and then any sequence of calls on it. */
#include "host.h"

static size_t items[ROOM], count;
static double reals[ROOM];

static int holds(const size_t *set, size_t size, size_t item) {
  while (size--)
    if (set[size] == item) return 1;
  return 0;
}

static void expect_a_set(const kdpp_kernel *kernel, size_t size) {
  for (size_t i = 0; i < size; i++) TRACE("drew %zu\n", items[i]);
  for (size_t i = 0; i < size; i++)
    EXPECT(items[i] < kdpp_kernel_size(kernel) && (!i || items[i - 1] < items[i]));
  for (size_t i = 0; i < included.count; i++) EXPECT(holds(items, size, included.items[i]));
  for (size_t i = 0; i < excluded.count; i++) EXPECT(!holds(items, size, excluded.items[i]));
}

static void expect_probabilities(size_t size) {
  for (size_t i = 0; i < size; i++) TRACE("probability %g\n", reals[i]);
  for (size_t i = 0; i < size; i++) EXPECT(reals[i] >= -1e-6 && reals[i] <= 1 + 1e-6);
}

void sample(const kdpp_kernel *kernel) {
  kdpp_sampler *sampler;
  int any_size = below(3) == 2;
  size_t k = any_size ? 0 : some_size();
  uint64_t seed = below(256);
  kdpp_options *options = options_of("sampler");
  if (!(any_size ? TRY(kdpp_sampler_new_any_size(kernel, seed, options, &sampler))
                 : TRY(kdpp_sampler_new(kernel, k, seed, options, &sampler))))
    return;
  TRACE("method %s\n", kdpp_sampler_method(sampler));
  EXPECT(kdpp_sampler_error_bound(sampler) >= 0 && kdpp_sampler_error_bound(sampler) <= 1);
  if (below(8) == 7) TRY(kdpp_sampler_seek(sampler, some_size()));
  if (TRY(kdpp_sampler_draw(sampler, items, ROOM, &count))) {
    EXPECT(any_size || count == k);
    expect_a_set(kernel, count);
    if (TRY(kdpp_sampler_log_probability(sampler, items, count, reals))) {
      EXPECT(*reals < 1e-3);
      EXPECT(*reals > -INFINITY || kdpp_sampler_error_bound(sampler) > 1e-3);
    }
  }
  if (TRY(kdpp_sampler_inclusion(sampler, reals, ROOM))) {
    double total = 0;
    expect_probabilities(kdpp_kernel_size(kernel));
    for (size_t i = 0; i < kdpp_kernel_size(kernel); i++) total += reals[i];
    EXPECT(any_size || fabs(total - (double)k) < 1e-3);
  }
  if (TRY(kdpp_sampler_draw_many(sampler, 3, items, ROOM))) expect_a_set(kernel, k);
  if (TRY(kdpp_sampler_draw_design(sampler, items, reals, ROOM)))
    for (size_t i = 0; i < k; i++) EXPECT(items[i] < k && isfinite(reals[i]));
  kdpp_sampler_free(sampler);
}

static void ask(const kdpp_kernel *kernel) {
  item_list some = some_items();
  size_t n = kdpp_kernel_size(kernel), k = some_size();
  kdpp_options *plain = options_of("kernel_to_marginal");
  switch (below(10)) {
    case 0:
      if (TRY(kdpp_kernel_best(kernel, k, options_of("best"), items, ROOM))) expect_a_set(kernel, k);
      break;
    case 1:
      TRY(kdpp_kernel_submatrix(kernel, some.items, some.count, reals, ROOM));
      if (TRY(kdpp_kernel_log_det(kernel, some.items, some.count, reals))) EXPECT(!isnan(*reals));
      break;
    case 2:
      if (TRY(kdpp_kernel_next_item(kernel, options_of("kernel_next_item"), items, reals, ROOM)))
        expect_probabilities(n);
      break;
    case 3:
      if (TRY(kdpp_kernel_log_inclusion(kernel, some.items, some.count, plain, reals)))
        EXPECT(!isnan(*reals));
      TRY(kdpp_kernel_covariance(kernel, some.items, some.count, plain, reals, ROOM));
      break;
    case 4:
      if (TRY(kdpp_kernel_size_moments(kernel, plain, reals, reals + 1))) EXPECT(!isnan(*reals));
      if (TRY(kdpp_kernel_size_distribution(kernel, plain, reals, ROOM))) expect_probabilities(n + 1);
      break;
    case 5:
      TRY(kdpp_kernel_diversity(kernel, some.items, some.count, reals));
      TRY(kdpp_kernel_representatives(kernel, some.items, some.count, items, reals, ROOM));
      break;
    case 6:
      if (TRY(kdpp_kernel_best_design(kernel, k, 1, options_of("kernel_best_design"), items, reals,
                                      ROOM))) {
        TRY(kdpp_kernel_design_score(kernel, k, reals, options_of("kernel_design_score"), reals));
        if (TRY(kdpp_kernel_design_log_det(kernel, k, items, reals))) EXPECT(!isnan(*reals));
      }
      break;
    case 7: TRY(kdpp_kernel_distance(kernel, kernel, options_of("kernel_distance"), reals)); break;
    case 8: TRY(kdpp_kernel_info(kernel, "rank", reals, ROOM, NULL)); break;
    default: TRY(kdpp_kernel_info(kernel, "eigenvalues", reals, ROOM, NULL));
  }
}

static kdpp_kernel *fitted(void) {
  size_t offsets[SMALL] = {0}, sets = below(SMALL);
  kdpp_kernel *kernel;
  for (size_t set = 0; set < sets; set++) {
    item_list some = some_items();
    memcpy(items + offsets[set], some.items, some.count * sizeof *items);
    offsets[set + 1] = offsets[set] + some.count;
    TRACE("| ");
  }
  TRY(kdpp_fit(list_length, sets, offsets, items, options_of("fit"), &kernel));
  return kernel;
}

static kdpp_kernel *derived(const kdpp_kernel *kernel) {
  item_list some = some_items();
  kdpp_options *plain = options_of("kernel_to_marginal");
  kdpp_kernel *other;
  switch (below(4)) {
    case 0: TRY(kdpp_kernel_to_marginal(kernel, plain, &other)); break;
    case 1: TRY(kdpp_kernel_to_likelihood(kernel, plain, &other)); break;
    case 2: TRY(kdpp_kernel_restrict(kernel, some.items, some.count, plain, &other)); break;
    default: TRY(kdpp_kernel_condition(kernel, options_of("kernel_condition"), &other));
  }
  return other;
}

static kdpp_kernel *some_kernel(void) {
  const char *name = kdpp_registry_name(below(kdpp_registry_size() + 1));
  const kdpp_option_info *table;
  kdpp_kernel *kernel;
  list_length = 1 + below(8);
  if (!name) return fitted();
  TRACE("kernel %s\n", name);
  EXPECT(!kdpp_registry_describe(name, NULL, &table, &count));
  kdpp_options *options = some_options(table, count);
  TRY(kdpp_kernel_new(name, options, &kernel));
  kdpp_options_free(options);
  return kernel;
}

void fuzz_calls(const uint8_t *bytes, size_t size) {
  start_input(bytes, size);
  kdpp_kernel *kernel = some_kernel();
  for (int calls = 0; kernel && calls < 4 && (!calls || input_remains()); calls++) {
    size_t choice = below(4);
    list_length = kdpp_kernel_size(kernel);
    if (choice < 2) sample(kernel);
    if (choice == 2) ask(kernel);
    kdpp_kernel *other = choice == 3 ? derived(kernel) : NULL;
    if (other) {
      kdpp_kernel_free(kernel);
      kernel = other;
    }
  }
  kdpp_kernel_free(kernel);
}
