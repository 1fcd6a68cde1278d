/* What a host does to a library: threads, forks, callbacks that misbehave, and a cap on memory. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { NODES = 2000000, K = 200, DRAWS = 20, ENDLESS = 100000 };

static int64_t parent[NODES];
static size_t expected[DRAWS * K], endless[ENDLESS * K];
static kdpp_kernel *kernel;

/* A field of /proc/self/status. */
static long status_of(const char *field) {
  FILE *file = fopen("/proc/self/status", "r");
  char line[256];
  long value = -1;
  while (file && fgets(line, sizeof line, file))
    if (!strncmp(line, field, strlen(field))) value = atol(line + strlen(field));
  CHECK(file && !fclose(file) && value >= 0);
  return value;
}

static void draw_on(int threads, size_t *items) {
  kdpp_options *options = kdpp_options_new();
  kdpp_sampler *sampler;
  OK(kdpp_options_set_int(options, "threads", threads));
  OK(kdpp_sampler_new(kernel, K, 7, options, &sampler));
  OK(kdpp_sampler_draw_many(sampler, DRAWS, items, DRAWS * K));
  kdpp_sampler_free(sampler);
  kdpp_options_free(options);
}

static void *draw_the_same(void *unused) {
  size_t items[DRAWS * K];
  CHECK(!*kdpp_last_error());
  draw_on(2, items);
  CHECK(!memcmp(items, expected, sizeof items));
  return unused;
}

static void threads_share_a_kernel_but_not_their_errors(void) {
  pthread_t threads[3];
  FAILS(kdpp_sampler_seek(NULL, 0), KDPP_INVALID_ARGUMENT, "NULL");
  for (int i = 0; i < 3; i++) CHECK(!pthread_create(&threads[i], NULL, draw_the_same, NULL));
  for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL));
}

static void in_a_child(void (*test)(void)) {
  int status;
  pid_t child = fork();
  if (!child) {
    alarm(120);
    test();
    _exit(0);
  }
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status));
}

static int meddle(const char *stage, uint64_t done, uint64_t total, void *user) {
  kdpp_sampler **sampler = user;
  if (!*sampler) return 0;
  CHECK(*stage && (!total || done <= total) && status_of("Threads:") == 1);
  FAILS(kdpp_sampler_seek(*sampler, 5), KDPP_INVALID_ARGUMENT, "already in use");
  kdpp_sampler_free(*sampler);
  return 1;
}

static void a_callback_may_reenter_and_free_its_sampler(void) {
  kdpp_options *options = kdpp_options_new();
  kdpp_sampler *sampler = NULL;
  OK(kdpp_options_set_progress(options, meddle, &sampler));
  OK(kdpp_sampler_new(kernel, K, 7, options, &sampler));
  kdpp_options_free(options);
  FAILS(kdpp_sampler_draw_many(sampler, ENDLESS, endless, ENDLESS * K), KDPP_CANCELLED, "progress");
}

static void threads_work_after_a_fork(void) {
  size_t items[DRAWS * K];
  draw_on(2, items);
  CHECK(!memcmp(items, expected, sizeof items));
}

/* Raises the cap step by step, so that each large allocation fails in turn. */
static void a_cap_on_memory_gives_an_error(void) {
  int refusals = 0;
  struct rlimit cap;
  CHECK(!getrlimit(RLIMIT_AS, &cap));
  cap.rlim_cur = (rlim_t)status_of("VmSize:") * 1024;
  for (kdpp_status status = KDPP_TOO_LARGE; status; refusals += status != KDPP_OK) {
    kdpp_tree *tree = NULL;
    kdpp_kernel *own = NULL;
    kdpp_sampler *sampler = NULL;
    cap.rlim_cur += 4 << 20;
    CHECK(!setrlimit(RLIMIT_AS, &cap));
    status = kdpp_tree_from_parents(NODES, parent, NULL, NULL, NULL, &tree);
    if (!status) status = kdpp_kernel_intersection(tree, NULL, &own);
    if (!status) status = kdpp_sampler_new(own, K, 1, NULL, &sampler);
    CHECK(status == KDPP_OK || status == KDPP_TOO_LARGE);
    kdpp_sampler_free(sampler);
    kdpp_kernel_free(own);
    kdpp_tree_free(tree);
  }
  CHECK(refusals > 3);
}

static void a_million_samplers_do_not_grow_memory(void) {
  kdpp_tree *tree;
  kdpp_kernel *small;
  long settled = 0;
  OK(kdpp_tree_from_parents(12, parent, NULL, NULL, NULL, &tree));
  OK(kdpp_kernel_intersection(tree, NULL, &small));
  for (uint64_t cycle = 0; cycle < 1000000; cycle++) {
    kdpp_sampler *sampler;
    size_t items[3];
    OK(kdpp_sampler_new(small, 3, cycle, NULL, &sampler));
    OK(kdpp_sampler_draw(sampler, items, 3, NULL));
    kdpp_sampler_free(sampler);
    if (cycle == 1000) settled = status_of("VmData:");
  }
  CHECK(status_of("VmData:") < settled + 1024);
}

int main(void) {
  kdpp_tree *tree;
  for (int64_t node = 0; node < NODES; node++) parent[node] = node / 5;
  in_a_child(a_cap_on_memory_gives_an_error);
  in_a_child(a_million_samplers_do_not_grow_memory);
  OK(kdpp_tree_from_parents(NODES / 10, parent, NULL, NULL, NULL, &tree));
  OK(kdpp_kernel_intersection(tree, NULL, &kernel));
  draw_on(1, expected);
  a_callback_may_reenter_and_free_its_sampler();
  threads_share_a_kernel_but_not_their_errors();
  in_a_child(threads_work_after_a_fork);
  return 0;
}
