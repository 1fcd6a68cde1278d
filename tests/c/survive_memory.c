/* Every job under an allocator that counts, and can refuse. */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>

#include "survive_jobs.h"

/* Unlike the system's, this cap can rise by just enough that each block that sets a new peak is
   refused in turn. */
static long cap = -1, held, wanted, blocks;

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

static int refused(size_t size) {
  if (cap < 0 || held + (long)size <= cap) return 0;
  if (!wanted) wanted = held + (long)size;
  return 1;
}

static void *counted(void *block, long sign) {
  held += sign * (long)malloc_usable_size(block), blocks += block ? sign : 0;
  return block;
}

void *malloc(size_t size) { return refused(size) ? NULL : counted(__libc_malloc(size), 1); }

void *calloc(size_t count, size_t size) {
  return refused(count * size) ? NULL : counted(__libc_calloc(count, size), 1);
}

void *realloc(void *block, size_t size) {
  return refused(size) ? NULL : counted(__libc_realloc(counted(block, -1), size), 1);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  *block = refused(size) ? NULL : counted(__libc_memalign(alignment, size), 1);
  return *block ? 0 : ENOMEM;
}

void free(void *block) { __libc_free(counted(block, -1)); }

static void succeed_as_the_cap_rises(const job *task) {
  int refusals = 0;
  for (cap = 0;; cap = wanted + 4096, refusals++) {
    wanted = 0;
    kdpp_status status = run(task, task->items);
    CHECK(status == KDPP_OK || (status == KDPP_TOO_LARGE && wanted));
    if (!status) break;
  }
  CHECK(refusals);
}

/* The first cycle may make what is kept for good, such as the registry. */
static void free_all_that_is_made(const job *task) {
  OK(run(task, TINY));
  long settled = blocks;
  for (int cycle = 0; cycle < 20; cycle++) OK(run(task, TINY));
  CHECK(blocks == settled);
}

static void explain_that_nothing_is_left(void) {
  cap = 0;
  CHECK(!kdpp_options_new());
  FAILS(kdpp_kernel_ascents(5, NULL, &kernel), KDPP_TOO_LARGE, "not enough memory");
  cap = -1;
  FAILS(kdpp_sampler_seek(NULL, 0), KDPP_INVALID_ARGUMENT, "NULL");
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  if (!strcmp(arguments[1], "cycles")) return failures_in_children(free_all_that_is_made);
  int failures = failures_in_children(succeed_as_the_cap_rises);
  explain_that_nothing_is_left();
  return failures;
}
