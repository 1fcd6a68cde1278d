/* The C calls on trees, their kernel and its sampler: results, ownership, NULL and short buffers. */
#include <math.h>

#include "check.h"

static const char NEWICK[] = "(((a:1):1,b:1)x:1,c:1);";

static kdpp_kernel *small_kernel(void) {
  kdpp_tree *tree;
  kdpp_kernel *kernel;
  OK(kdpp_tree_parse(NEWICK, strlen(NEWICK), NULL, &tree));
  OK(kdpp_kernel_intersection(tree, NULL, &kernel));
  kdpp_tree_free(tree);
  return kernel;
}

static void trees(void) {
  const int64_t parent[] = {2, 2, 2};
  const double length[] = {1.5, NAN, NAN};
  const char *label[] = {"a", NULL, "root"};
  kdpp_tree *tree, *failed;
  size_t node;
  OK(kdpp_tree_from_parents(3, parent, length, label, NULL, &tree));
  CHECK(kdpp_tree_nodes(tree) == 3 && kdpp_tree_leaves(tree) == 2);
  CHECK(kdpp_tree_parent(tree, 0) == 2 && kdpp_tree_parent(tree, 2) == -1);
  CHECK(kdpp_tree_length(tree, 0) == 1.5 && isnan(kdpp_tree_length(tree, 1)));
  CHECK(!strcmp(kdpp_tree_label(tree, 0), "a") && !kdpp_tree_label(tree, 1));
  CHECK(!kdpp_tree_label(tree, 99) && !kdpp_tree_name(tree, 0) && !kdpp_tree_rank(tree, 0));
  OK(kdpp_tree_find(tree, "root", &node));
  CHECK(node == 2);

  failed = tree;
  FAILS(kdpp_tree_read("/no/such/file", NULL, &failed), KDPP_IO, "/no/such/file");
  CHECK(!failed);
  FAILS(kdpp_tree_parse("(a,", 3, NULL, &failed), KDPP_PARSE, "line 1, column 4");
  FAILS(kdpp_tree_from_parents(SIZE_MAX, parent, NULL, NULL, NULL, &failed), KDPP_TOO_LARGE, "at most");
  FAILS(kdpp_tree_from_parents(2, parent, NULL, NULL, NULL, &failed), KDPP_INVALID_ARGUMENT, "row 0");
  CHECK(strstr(kdpp_last_error_from_one(), "row 1"));
  label[1] = "\xff";
  FAILS(kdpp_tree_from_parents(3, parent, NULL, label, NULL, &failed), KDPP_INVALID_ARGUMENT, "UTF-8");

  kdpp_options *options = kdpp_options_new();
  kdpp_kernel *kernel;
  OK(kdpp_options_set_tree(options, "tree", tree));
  kdpp_tree_free(tree);
  OK(kdpp_options_set_text(options, "missing_length", "two"));
  FAILS(kdpp_kernel_new("intersection", options, &kernel), KDPP_INVALID_ARGUMENT, "must be a real");
  OK(kdpp_options_set_int(options, "missing_length", 2));
  FAILS(kdpp_kernel_new("intersektion", options, &kernel), KDPP_INVALID_ARGUMENT, "did you mean");
  OK(kdpp_kernel_new("intersection", options, &kernel));
  kdpp_options_free(options);
  CHECK(kdpp_kernel_size(kernel) == 2);
  kdpp_kernel_free(kernel);
}

static void descriptions(void) {
  const char *help;
  const kdpp_option_info *options;
  size_t count;
  CHECK(!strcmp(kdpp_registry_name(0), "intersection") && !kdpp_registry_name(kdpp_registry_size()));
  OK(kdpp_registry_describe("intersection", &help, &options, &count));
  CHECK(strstr(help, "ancestors") && count == 9);
  CHECK(!strcmp(options[0].name, "tree") && options[0].type == KDPP_OPTION_TREE);
  CHECK(!options[0].default_text && !strcmp(options[1].default_text, "auto"));
  OK(kdpp_options_describe("sampler", &options, &count));
  CHECK(!strcmp(options[0].name, "method"));
  FAILS(kdpp_options_describe("smapler", NULL, NULL), KDPP_INVALID_ARGUMENT, "did you mean");
}

static void kernels(void) {
  kdpp_kernel *kernel = small_kernel();
  size_t items[] = {2, 0}, twice[] = {0, 0}, beyond[] = {3}, found, nearest[3];
  double out[4];
  char text[32];
  CHECK(kdpp_kernel_source(kernel, 1) == 4 && !strcmp(kdpp_kernel_label(kernel, 2), "c"));
  CHECK(!kdpp_kernel_label(kernel, 3));
  OK(kdpp_kernel_find(kernel, "b", &found));
  CHECK(found == 1);
  OK(kdpp_kernel_submatrix(kernel, items, 2, out, 4));
  CHECK(out[0] == 1 && out[1] == 0 && out[3] == 3);
  FAILS(kdpp_kernel_submatrix(kernel, items, 2, out, 3), KDPP_INVALID_ARGUMENT, "capacity");
  FAILS(kdpp_kernel_log_det(kernel, beyond, 1, out), KDPP_INVALID_ARGUMENT, "item 3");
  OK(kdpp_kernel_log_det(kernel, twice, 2, out));
  CHECK(out[0] == -INFINITY);
  FAILS(kdpp_kernel_info(kernel, "rank", NULL, 0, &found), KDPP_INVALID_ARGUMENT, "capacity");
  CHECK(found == 1);
  OK(kdpp_kernel_info(kernel, "total_length", out, 1, NULL));
  CHECK(out[0] == 5);

  OK(kdpp_kernel_diversity(kernel, items, 2, out));
  CHECK(out[0] == 4);
  FAILS(kdpp_kernel_newick(kernel, items, 2, NULL, NULL, 0, &found), KDPP_INVALID_ARGUMENT, "capacity");
  OK(kdpp_kernel_newick(kernel, items, 2, NULL, text, found, NULL));
  CHECK(!strcmp(text, "(a:3,c:1);") && found == strlen(text) + 1);
  OK(kdpp_kernel_representatives(kernel, items, 2, nearest, out, 3));
  CHECK(nearest[0] == 0 && nearest[1] == 0 && nearest[2] == 2 && out[1] == 3);
  OK(kdpp_kernel_best(kernel, 2, NULL, items, 2));
  CHECK(items[0] == 0 && items[1] == 1);
  kdpp_kernel_free(kernel);
}

static void samplers(void) {
  kdpp_kernel *kernel = small_kernel();
  kdpp_sampler *fixed, *any;
  size_t many[20], items[3], count;
  double out[3];
  FAILS(kdpp_sampler_new(kernel, 4, 1, NULL, &fixed), KDPP_INFEASIBLE, "3 items");
  OK(kdpp_sampler_new(kernel, 2, 1, NULL, &fixed));
  OK(kdpp_sampler_new_any_size(kernel, 1, NULL, &any));
  kdpp_kernel_free(kernel);
  CHECK(!strcmp(kdpp_sampler_method(fixed), "tree") && kdpp_sampler_error_bound(fixed) == 0);

  FAILS(kdpp_sampler_draw_many(fixed, 10, many, 19), KDPP_INVALID_ARGUMENT, "capacity");
  FAILS(kdpp_sampler_draw(fixed, items, 1, &count), KDPP_INVALID_ARGUMENT, "capacity");
  CHECK(count == 2 && kdpp_sampler_position(fixed) == 0);
  OK(kdpp_sampler_draw_many(fixed, 10, many, 20));
  for (size_t draw = 10; draw--;) {
    OK(kdpp_sampler_seek(fixed, draw));
    OK(kdpp_sampler_draw(fixed, items, 3, NULL));
    CHECK(!memcmp(items, many + 2 * draw, 2 * sizeof *items));
  }
  /* The three minors are 5, 3 and 2. */
  items[0] = 1, items[1] = 0;
  OK(kdpp_sampler_log_probability(fixed, items, 2, out));
  CHECK(fabs(out[0] - log(0.5)) < 1e-12);
  OK(kdpp_sampler_inclusion(fixed, out, 3));
  CHECK(fabs(out[0] - 0.8) < 1e-12 && fabs(out[2] - 0.5) < 1e-12);
  FAILS(kdpp_sampler_inclusion(fixed, out, 2), KDPP_INVALID_ARGUMENT, "capacity");

  for (int draw = 0; draw < 20; draw++) {
    size_t needed;
    if (kdpp_sampler_draw(any, NULL, 0, &needed) == KDPP_OK) CHECK(needed == 0);
    else CHECK(kdpp_sampler_draw(any, items, needed, &count) == KDPP_OK && count == needed);
  }
  CHECK(kdpp_sampler_position(any) == 20);
  kdpp_sampler_free(fixed);
  kdpp_sampler_free(any);
}

static void nulls(void) {
  kdpp_kernel *kernel = small_kernel(), *no_kernel;
  kdpp_sampler *no_sampler;
  kdpp_tree *no_tree;
  size_t item = 0;
  double real;
  const kdpp_status statuses[] = {
      kdpp_options_set_int(NULL, "threads", 1),
      kdpp_options_set_progress(NULL, NULL, NULL),
      kdpp_tree_read(NULL, NULL, &no_tree),
      kdpp_tree_parse(NULL, 1, NULL, &no_tree),
      kdpp_tree_parse("a;", 2, NULL, NULL),
      kdpp_tree_from_parents(1, NULL, NULL, NULL, NULL, &no_tree),
      kdpp_tree_find(NULL, "a", &item),
      kdpp_kernel_intersection(NULL, NULL, &no_kernel),
      kdpp_kernel_new(NULL, NULL, &no_kernel),
      kdpp_kernel_find(kernel, NULL, &item),
      kdpp_kernel_find(kernel, "a", NULL),
      kdpp_kernel_submatrix(kernel, &item, 1, NULL, 1),
      kdpp_kernel_log_det(kernel, NULL, 1, &real),
      kdpp_kernel_best(kernel, 1, NULL, NULL, 1),
      kdpp_kernel_diversity(NULL, &item, 1, &real),
      kdpp_sampler_new(NULL, 1, 1, NULL, &no_sampler),
      kdpp_sampler_new(kernel, 1, 1, NULL, NULL),
      kdpp_sampler_draw(NULL, &item, 1, NULL),
      kdpp_sampler_seek(NULL, 0),
      kdpp_sampler_inclusion(NULL, &real, 1),
      kdpp_registry_describe(NULL, NULL, NULL, NULL),
  };
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) CHECK(statuses[i] == KDPP_INVALID_ARGUMENT);
  CHECK(!kdpp_tree_nodes(NULL) && !kdpp_tree_label(NULL, 0) && !kdpp_kernel_size(NULL));
  CHECK(!kdpp_kernel_label(NULL, 0) && !kdpp_sampler_method(NULL) && !kdpp_sampler_error_bound(NULL));
  kdpp_options_free(NULL);
  kdpp_tree_free(NULL);
  kdpp_kernel_free(NULL);
  kdpp_sampler_free(NULL);
  kdpp_kernel_free(kernel);
}

int main(void) {
  CHECK(!*kdpp_last_error() && strchr(kdpp_version(), '.'));
  trees();
  descriptions();
  kernels();
  samplers();
  nulls();
  return 0;
}
