/* Splits draws from a tree across MPI ranks. Draw number i depends only on the seed and on i, so
 * each rank seeks to its share, and any number of ranks prints exactly the same sets.
 *
 *   mpicc mpi_draws.c -o mpi_draws $(pkg-config --cflags --libs kdpp)
 *   mpirun -n 4 ./mpi_draws birds.nwk 50 1000      1,000 draws of 50 tips, one a line
 */
#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "kdpp.h"

enum { SEED = 1 };

/* Ends every rank: the others would wait for this one for ever. */
static void require(int condition, const char *message) {
  if (!condition) {
    fprintf(stderr, "error: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void check(kdpp_status status) { require(status == KDPP_OK, kdpp_last_error()); }

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  require(memory != NULL, "out of memory");
  return memory;
}

static int positive(const char *text) {
  char *end;
  errno = 0;
  long value = strtol(text, &end, 10);
  require(!errno && !*end && value > 0 && value <= INT_MAX,
          "K and DRAWS must be positive integers");
  return (int)value;
}

/* The number of a rank's first draw. */
static int first_draw(int rank, int ranks, int draws) {
  return (int)((int64_t)draws * rank / ranks);
}

/* Gives rank 0 all the sets, in order, and the other ranks NULL. */
static size_t *gather(const size_t *own, int k, int draws, int rank, int ranks) {
  int *counts = allocate((size_t)ranks, sizeof *counts);
  int *starts = allocate((size_t)ranks, sizeof *starts);
  for (int other = 0; other < ranks; other++) {
    starts[other] = first_draw(other, ranks, draws);
    counts[other] = first_draw(other + 1, ranks, draws) - starts[other];
  }
  MPI_Datatype set;
  MPI_Type_contiguous(k, sizeof(size_t) == 8 ? MPI_UINT64_T : MPI_UINT32_T, &set);
  MPI_Type_commit(&set);
  size_t *all = rank == 0 ? allocate((size_t)draws, (size_t)k * sizeof *all) : NULL;
  MPI_Gatherv(own, counts[rank], set, all, counts, starts, set, 0, MPI_COMM_WORLD);
  MPI_Type_free(&set);
  free(starts);
  free(counts);
  return all;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(argc == 4, "usage: mpi_draws TREE K DRAWS");
  int k = positive(argv[2]), draws = positive(argv[3]);

  kdpp_tree *tree;
  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  check(kdpp_tree_read(argv[1], NULL, &tree));
  check(kdpp_kernel_intersection(tree, NULL, &kernel));
  /* The total, not this rank's share: the option helps to choose the method, on which all agree. */
  kdpp_options *options = kdpp_options_new();
  check(kdpp_options_set_int(options, "draws", draws));
  check(kdpp_sampler_new(kernel, (size_t)k, SEED, options, &sampler));

  int first = first_draw(rank, ranks, draws);
  size_t share = (size_t)(first_draw(rank + 1, ranks, draws) - first);
  size_t *own = allocate(share, (size_t)k * sizeof *own);
  check(kdpp_sampler_seek(sampler, (uint64_t)first));
  check(kdpp_sampler_draw_many(sampler, share, own, share * (size_t)k));

  size_t *all = gather(own, k, draws, rank, ranks);
  for (size_t i = 0; all && i < (size_t)draws * (size_t)k; i++)
    printf("%zu%c", all[i], (i + 1) % (size_t)k ? ' ' : '\n');

  free(all);
  free(own);
  kdpp_sampler_free(sampler);
  kdpp_options_free(options);
  kdpp_kernel_free(kernel);
  kdpp_tree_free(tree);
  MPI_Finalize();
  return 0;
}
