/* Every kernel with each of its methods, and the calls that go with it. */
#ifndef KDPP_TESTS_SURVIVE_JOBS_H
#define KDPP_TESTS_SURVIVE_JOBS_H

#include <sys/wait.h>
#include <unistd.h>

#include "survive_inputs.h"

/* Past CUBIC items, calls that need the whole matrix are left out. */
enum { K = 4, ANY = 0, DRAWS = 3, TINY = 24, CUBIC = 500 };

/* With no method, it asks questions and draws nothing; "read" starts from a file's text. The items
   of a design are its points. */
typedef struct {
  kind kernel;
  size_t items;
  const char *method;
  size_t k;
} job;

static const job jobs[] = {
    {TREE, 20000, "tree", K},          {TREE, 10000, "tree", ANY},
    {TREE, 20000, NULL, K},            {PINV, 5000, "forest", K},
    {PINV, 400, "elimination", K},     {PINV, 100, "spectral", ANY},
    {PINV, 400, NULL, K},              {DIFFUSION, 100, "spectral", K},
    {DIFFUSION, 100, "swap", K},       {DIFFUSION, 100, NULL, K},
    {LOW_FREQUENCY, 900, "spectral", K}, {LOW_FREQUENCY, 100, NULL, K},
    {SPANNING_TREE, 5000, "wilson", ANY}, {SPANNING_TREE, 50, "lu", ANY},
    {SPANNING_TREE, 100, NULL, ANY},   {LHS, 5000, "rejection", K},
    {GAUSSIAN_LHS, 70, "column-swap", K}, {GAUSSIAN_LHS, 70, "shuffle", K},
    {LHS, 200, NULL, K},               {GAUSSIAN_LHS, 70, NULL, K},
    {DENSE, 100, "spectral", K},       {DENSE, 100, "down-up", K},
    {DENSE, 100, "swap", K},           {DENSE, 100, "lu", ANY},
    {DENSE, 100, NULL, K},             {MARGINAL, 100, "spectral", ANY},
    {MARGINAL, 100, "lu", ANY},        {MARGINAL, 100, "down-up", K},
    {MARGINAL, 100, NULL, K},          {SKEW, 100, "lu", ANY},
    {SKEW, 100, NULL, ANY},            {FEATURES, 5000, "spectral", K},
    {FEATURES, 5000, "down-up", K},    {FEATURES, 5000, NULL, K},
    {POINTS, 100, "spectral", ANY},    {POINTS, 5000, "down-up", K},
    {POINTS, 5000, "swap", K},         {POINTS, 100, NULL, K},
    {CALLBACK, 5000, "down-up", K},    {CALLBACK, 100, NULL, K},
    {ASCENTS, 20000, "ascents", ANY},  {ASCENTS, 300, "ascents", K},
    {ASCENTS, 300, NULL, ANY},         {POLYNOMIAL, 5000, "spectral", ANY},
    {POLYNOMIAL, 5000, NULL, ANY},     {FITTED, 1000, "spectral", K},
    {DENSE, 100, "banded", K},         {POINTS, 100, "banded", ANY},
    {SKEW, 100, "lu", K},              {MARGINAL, 100, "banded", K},
    {DIFFUSION, 400, "sketch", K},     {PINV, 400, "restart", K},
    {TREE, 20000, "tree", 1},          {TREE, 10000, "read", ANY},
           {PINV, 10000, "read", ANY}};

static size_t items[MOST];
static double reals[MOST];
static int threads = 1, answering;

/* The handles of the job in progress. */
static kdpp_options *making, *using;
static kdpp_kernel *kernel, *derived;
static kdpp_sampler *sampler;
static kdpp_tree *tree;
static kdpp_graph *graph;

static void answer(double value) {
  CHECK(isfinite(value));
  if (answering) printf("%.17g\n", value);
}

static kdpp_status design(const job *task, size_t k) {
  if (task->method) {
    TRY(kdpp_sampler_new(kernel, k, 1, using, &sampler));
    TRY(kdpp_sampler_draw_design(sampler, items, reals, MOST));
  } else {
    TRY(kdpp_options_set_real(using, "effort", 0.01));
    if (task->kernel == GAUSSIAN_LHS) TRY(kdpp_options_set_text(using, "criterion", "entropy"));
    TRY(kdpp_kernel_best_design(kernel, k, 1, using, items, reals, MOST));
    TRY(kdpp_kernel_design_score(kernel, k, reals, NULL, reals));
  }
  /* This refuses anything but a Latin hypercube. */
  TRY(kdpp_kernel_design_log_det(kernel, k, items, reals));
  CHECK(isfinite(*reals));
  return KDPP_OK;
}

static kdpp_status draw(const job *task) {
  size_t n = kdpp_kernel_size(kernel), count;
  TRY(task->k ? kdpp_sampler_new(kernel, task->k, 1, using, &sampler)
              : kdpp_sampler_new_any_size(kernel, 1, using, &sampler));
  CHECK(!strcmp(kdpp_sampler_method(sampler), task->method));
  if (task->k) TRY(kdpp_sampler_draw_many(sampler, DRAWS, items, MOST));
  TRY(kdpp_sampler_draw(sampler, items, MOST, &count));
  CHECK(!task->k || count == task->k);
  for (size_t i = 0; i < count; i++) CHECK(items[i] < n && (!i || items[i - 1] < items[i]));
  int low_rank = task->kernel == FEATURES || task->kernel == POLYNOMIAL || task->kernel == FITTED;
  if (n > CUBIC && !low_rank && task->kernel != TREE) return KDPP_OK;
  TRY(kdpp_sampler_log_probability(sampler, items, count, reals));
  CHECK(isfinite(*reals));
  TRY(kdpp_sampler_inclusion(sampler, reals, MOST));
  for (size_t i = 0; i < n; i++) answer(reals[i]);
  return KDPP_OK;
}

static kdpp_status ask(const job *task) {
  static const size_t pair[] = {1, 7};
  if (task->k) TRY(kdpp_kernel_best(kernel, task->k, using, items, MOST));
  TRY(kdpp_kernel_log_det(kernel, pair, 2, reals));
  answer(*reals);
  if (task->kernel == TREE) {
    TRY(kdpp_kernel_newick(kernel, items, task->k, NULL, (char *)reals, MOST, NULL));
    return kdpp_kernel_representatives(kernel, pair, 2, items, reals, MOST);
  }
  TRY(kdpp_kernel_covariance(kernel, pair, 2, using, reals, MOST));
  answer(reals[1]);
  TRY(kdpp_kernel_size_distribution(kernel, using, reals, MOST));
  answer(reals[K]);
  if (kdpp_kernel_size(kernel) > CUBIC) return KDPP_OK;
  TRY(kdpp_options_set_items(using, "include", pair, 2));
  TRY(kdpp_kernel_condition(kernel, using, &derived));
  return kdpp_kernel_size_moments(derived, NULL, reals, NULL);
}

static kdpp_status read_text(kind which, size_t n) {
  size_t size = write_text(which, n), found;
  if (which == TREE) {
    TRY(kdpp_tree_parse(text, size, NULL, &tree));
    TRY(kdpp_kernel_intersection(tree, NULL, &kernel));
    return kdpp_kernel_find(kernel, "t7", &found);
  }
  TRY(kdpp_graph_parse(text, size, NULL, &graph));
  TRY(kdpp_graph_find(graph, "v7", &found));
  TRY(kdpp_graph_nearest(graph, &found, 1, NULL, items, reals, MOST));
  TRY(kdpp_graph_commute_time(graph, 0, found, NULL, reals));
  answer(*reals);
  return KDPP_OK;
}

static int reads(const job *task) { return task->method && !strcmp(task->method, "read"); }

static int designs(const job *task) { return task->kernel == LHS || task->kernel == GAUSSIAN_LHS; }

static kdpp_status choose_method(const job *task, kdpp_options *options) {
  TRY(kdpp_options_set_int(options, "threads", threads));
  if (!task->method) return KDPP_OK;
  if (strstr(task->method, "swap") || !strcmp(task->method, "shuffle"))
    TRY(kdpp_options_set_int(options, "steps", 20));
  return kdpp_options_set_text(options, "method", task->method);
}

static kdpp_status perform(const job *task, size_t n) {
  if (!making || !using) return KDPP_TOO_LARGE;
  if (reads(task)) return read_text(task->kernel, n);
  TRY(choose_method(task, using));
  TRY(make_kernel(task->kernel, n, making, &kernel));
  if (designs(task)) return design(task, n);
  return task->method ? draw(task) : ask(task);
}

static kdpp_status run(const job *task, size_t n) {
  making = kdpp_options_new(), using = kdpp_options_new();
  kernel = derived = NULL, sampler = NULL, tree = NULL, graph = NULL;
  kdpp_status status = perform(task, n);
  kdpp_tree_free(tree);
  kdpp_graph_free(graph);
  kdpp_sampler_free(sampler);
  kdpp_kernel_free(derived);
  kdpp_kernel_free(kernel);
  kdpp_options_free(using);
  kdpp_options_free(making);
  return status;
}

/* Each job has a child of its own, so that one report lists all that fail. */
static int failures_in_children(void (*test)(const job *)) {
  int failures = 0, status;
  for (const job *task = jobs; task < jobs + COUNT(jobs); task++) {
    pid_t child = fork();
    if (!child) {
      alarm(300);
      test(task);
      _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child);
    if (status)
      fprintf(stderr, "job %d (kind %d, %s) ended with status %d\n", (int)(task - jobs),
              (int)task->kernel, task->method ? task->method : "questions", status);
    failures += status != 0;
  }
  return failures;
}

#endif
