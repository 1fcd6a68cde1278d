/* Runs the shared cases through the C API. Run it in this folder; README.md gives the format. */
#include "../../examples-c/example.h"

#include <string.h>

enum { NAME, KERNEL, KERNEL_OPTIONS, CALL, K, SEED, SEEK, DRAWS, OPTIONS, COLUMNS };
enum { CAPACITY = 4096 };

static void require(int condition, const char *problem, const char *subject) {
  if (!condition) {
    fprintf(stderr, "error: %s: %s\n", problem, subject);
    exit(1);
  }
}

static size_t parse_numbers(char *text, double *values, size_t capacity) {
  size_t count = 0;
  for (char *rest, *word = strtok_r(text, ",\t\n", &rest); word;
       word = strtok_r(NULL, ",\t\n", &rest)) {
    require(count < capacity, "too many numbers", word);
    values[count++] = atof(word);
  }
  return count;
}

static void set_matrix(kdpp_options *options, const char *name, const char *path) {
  FILE *file = fopen(path, "r");
  require(file != NULL, "cannot open", path);
  char line[CAPACITY];
  double values[CAPACITY];
  size_t rows = 0, count = 0;
  for (; fgets(line, sizeof line, file); rows++)
    count += parse_numbers(line, values + count, CAPACITY - count);
  fclose(file);
  require(rows > 0, "no rows", path);
  check(kdpp_options_set_matrix(options, name, values, rows, count / rows));
}

static void set_option(kdpp_options *options, const kdpp_option_info *info, char *value) {
  const char *name = info->name;
  double reals[CAPACITY];
  size_t items[CAPACITY], count;
  kdpp_tree *tree = NULL;
  kdpp_graph *graph = NULL;
  switch (info->type) {
    case KDPP_OPTION_INT: check(kdpp_options_set_int(options, name, atoll(value))); break;
    case KDPP_OPTION_REAL: check(kdpp_options_set_real(options, name, atof(value))); break;
    case KDPP_OPTION_TEXT: check(kdpp_options_set_text(options, name, value)); break;
    case KDPP_OPTION_MATRIX: set_matrix(options, name, value); break;
    case KDPP_OPTION_REALS:
      count = parse_numbers(value, reals, CAPACITY);
      check(kdpp_options_set_reals(options, name, reals, count));
      break;
    case KDPP_OPTION_ITEMS:
      count = parse_numbers(value, reals, CAPACITY);
      for (size_t i = 0; i < count; i++) items[i] = (size_t)reals[i];
      check(kdpp_options_set_items(options, name, items, count));
      break;
    case KDPP_OPTION_TREE:
      check(kdpp_tree_read(value, NULL, &tree));
      check(kdpp_options_set_tree(options, name, tree));
      break;
    case KDPP_OPTION_GRAPH:
      check(kdpp_graph_read(value, NULL, &graph));
      check(kdpp_options_set_graph(options, name, graph));
      break;
  }
  kdpp_tree_free(tree);
  kdpp_graph_free(graph);
}

static kdpp_options *parse_options(char *text, const kdpp_option_info *table, size_t count) {
  kdpp_options *options = kdpp_options_new();
  if (!strcmp(text, "-")) return options;
  for (char *rest, *name = strtok_r(text, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
    char *value = strchr(name, '=');
    require(value != NULL, "no value", name);
    *value++ = '\0';
    size_t row = 0;
    while (row < count && strcmp(table[row].name, name)) row++;
    require(row < count, "unknown option", name);
    set_option(options, &table[row], value);
  }
  return options;
}

static kdpp_kernel *make_kernel(char **field) {
  const kdpp_option_info *table;
  size_t count;
  check(kdpp_registry_describe(field[KERNEL], NULL, &table, &count));
  kdpp_options *options = parse_options(field[KERNEL_OPTIONS], table, count);
  kdpp_kernel *kernel;
  check(kdpp_kernel_new(field[KERNEL], options, &kernel));
  kdpp_options_free(options);
  return kernel;
}

static kdpp_options *options_of_call(char **field) {
  const char *call = "sampler";
  if (!strcmp(field[CALL], "best")) call = "best";
  if (!strcmp(field[CALL], "best_design")) call = "kernel_best_design";
  const kdpp_option_info *table;
  size_t count;
  check(kdpp_options_describe(call, &table, &count));
  return parse_options(field[OPTIONS], table, count);
}

static void run_case(char **field) {
  kdpp_kernel *kernel = make_kernel(field);
  kdpp_options *options = options_of_call(field);
  const char *call = field[CALL];
  size_t k = strtoull(field[K], NULL, 10), out[CAPACITY];
  uint64_t seed = strtoull(field[SEED], NULL, 10);

  double dimensions = 1;
  if (strstr(call, "design")) check(kdpp_kernel_info(kernel, "dimensions", &dimensions, 1, NULL));
  kdpp_sampler *sampler = NULL;
  if (strstr(call, "draw")) {
    check(strcmp(field[K], "any") ? kdpp_sampler_new(kernel, k, seed, options, &sampler)
                                  : kdpp_sampler_new_any_size(kernel, seed, options, &sampler));
    check(kdpp_sampler_seek(sampler, strtoull(field[SEEK], NULL, 10)));
  }

  for (int left = atoi(field[DRAWS]); left > 0; left--) {
    size_t count = k * (size_t)dimensions;
    if (!strcmp(call, "draw")) check(kdpp_sampler_draw(sampler, out, CAPACITY, &count));
    else if (!strcmp(call, "draw_design"))
      check(kdpp_sampler_draw_design(sampler, out, NULL, CAPACITY));
    else if (!strcmp(call, "best")) check(kdpp_kernel_best(kernel, k, options, out, CAPACITY));
    else if (!strcmp(call, "best_design"))
      check(kdpp_kernel_best_design(kernel, k, seed, options, out, NULL, CAPACITY));
    else require(0, "unknown call", call);
    printf("%s\t", field[NAME]);
    for (size_t i = 0; i < count; i++) printf(i ? " %zu" : "%zu", out[i]);
    printf("\n");
  }
  kdpp_sampler_free(sampler);
  kdpp_options_free(options);
  kdpp_kernel_free(kernel);
}

int main(void) {
  FILE *cases = fopen("cases.tsv", "r");
  char line[CAPACITY];
  require(cases && fgets(line, sizeof line, cases), "cannot read", "cases.tsv");
  while (fgets(line, sizeof line, cases)) {
    char *field[COLUMNS], *rest;
    for (int column = 0; column < COLUMNS; column++) {
      field[column] = strtok_r(column ? NULL : line, "\t\n", &rest);
      require(field[column] != NULL, "too few columns", line);
    }
    run_case(field);
  }
  fclose(cases);
  return 0;
}
