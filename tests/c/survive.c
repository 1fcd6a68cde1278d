/* Every job on a small stack, on threads and in a forked child. With an argument, it only prints
   the jobs' answers on tiny inputs. */
#define _GNU_SOURCE
#include <pthread.h>

#include "survive_jobs.h"

enum { SHARERS = 3, ROOM = 3 * 20000 };

static void succeed(const job *task) { OK(run(task, answering ? TINY : task->items)); }

static void *run_all(void *unused) {
  for (size_t i = 0; i < COUNT(jobs); i++) succeed(&jobs[i]);
  return unused;
}

static void run_all_on_a_small_stack(void) {
  pthread_attr_t small;
  pthread_t thread;
  CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 512 << 10));
  CHECK(!pthread_create(&thread, &small, run_all, NULL) && !pthread_join(thread, NULL));
}

typedef struct {
  const job *task;
  const kdpp_kernel *kernel;
  size_t drawn[ROOM];
} sharer;

static void *draw_a_share(void *argument) {
  sharer *self = argument;
  const job *task = self->task;
  kdpp_options *options = kdpp_options_new();
  kdpp_sampler *own;
  size_t k = designs(task) ? task->items : task->k;
  OK(choose_method(task, options));
  OK(k ? kdpp_sampler_new(self->kernel, k, 1, options, &own)
       : kdpp_sampler_new_any_size(self->kernel, 1, options, &own));
  OK(designs(task) ? kdpp_sampler_draw_design(own, self->drawn, NULL, ROOM)
                   : kdpp_sampler_draw(own, self->drawn, ROOM, NULL));
  kdpp_sampler_free(own);
  kdpp_options_free(options);
  return NULL;
}

/* The threads race to fill the caches of a fresh kernel, and must draw what one alone does. */
static void share_a_kernel(const job *task) {
  static sharer alone, sharers[SHARERS];
  pthread_t running[SHARERS];
  if (!task->method || reads(task)) return;
  OK(make_kernel(task->kernel, task->items, kdpp_options_new(), &kernel));
  alone.task = task, alone.kernel = kernel;
  draw_a_share(&alone);
  OK(make_kernel(task->kernel, task->items, kdpp_options_new(), &kernel));
  for (int i = 0; i < SHARERS; i++) {
    sharers[i].task = task, sharers[i].kernel = kernel;
    CHECK(!pthread_create(&running[i], NULL, draw_a_share, &sharers[i]));
  }
  for (int i = 0; i < SHARERS; i++) {
    CHECK(!pthread_join(running[i], NULL));
    CHECK(!memcmp(sharers[i].drawn, alone.drawn, sizeof alone.drawn));
  }
}

int main(int count, char **arguments) {
  (void)arguments;
  answering = count > 1;
#ifdef __x86_64__
  if (answering) printf("AVX %d\n", !!__builtin_cpu_supports("avx"));
#endif
  run_all_on_a_small_stack();
  if (answering) return 0;
  int failures = failures_in_children(share_a_kernel);
  threads = 2;
  run_all(NULL);
  return failures + failures_in_children(succeed);
}
