/* Learns which items go together from shopping baskets, and completes a basket.
 *
 *   baskets [FILE]
 *
 * FILE has a basket a line, as item numbers from 1. Without it, the baskets
 * come from a shop with 5 shelves of 6 similar items, where people seldom take two from one shelf.
 */
#include "example.h"

#include <string.h>

#define SEPARATORS ",; \t\r\n\""

enum { MOST_BASKETS = 100000, MOST_ITEMS = 1000000, SHELVES = 5, ON_A_SHELF = 6 };

typedef struct {
  size_t catalogue, count, *offsets, *items;
} Baskets;

static void stop(const char *path, size_t line, const char *problem) {
  fprintf(stderr, "error: %s, line %zu: %s\n", path, line, problem);
  exit(1);
}

static void read_baskets(const char *path, Baskets *baskets) {
  FILE *file = fopen(path, "r");
  if (!file) stop(path, 1, "the file cannot be opened");
  char *text = NULL;
  size_t room = 0, length = 0;
  for (size_t line = 1; getline(&text, &room, file) >= 0; line++) {
    char *start = text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3);
    if (start[strspn(start, "0123456789" SEPARATORS)]) {
      if (baskets->count) stop(path, line, "expected only item numbers");
      fprintf(stderr, "note: line %zu is taken for a title\n", line);
      continue;
    }
    char *end = strchr(start, '\r');
    if (end && end[1] && end[1] != '\n') stop(path, line, "lines must end with a line feed");
    for (char *word = strtok(start, SEPARATORS); word; word = strtok(NULL, SEPARATORS)) {
      size_t item = strtoul(word, NULL, 10);
      if (!item) stop(path, line, "items are numbered from 1");
      if (length == MOST_ITEMS || baskets->count == MOST_BASKETS) stop(path, line, "too long");
      baskets->items[length++] = item - 1;
      if (item > baskets->catalogue) baskets->catalogue = item;
    }
    if (length > baskets->offsets[baskets->count]) baskets->offsets[++baskets->count] = length;
  }
  if (!baskets->count) stop(path, 1, "found no line of item numbers in UTF-8");
  free(text);
  fclose(file);
}

static void invent_baskets(Baskets *baskets) {
  enum { N = SHELVES * ON_A_SHELF };
  double similarity[N][N];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      similarity[i][j] = i == j ? 0.3 : i / ON_A_SHELF == j / ON_A_SHELF ? 0.28 : 0;
  kdpp_kernel *shop;
  kdpp_sampler *shopper;
  check(kdpp_kernel_dense(N, &similarity[0][0], NULL, &shop));
  check(kdpp_sampler_new_any_size(shop, 1, NULL, &shopper));
  for (baskets->catalogue = N; baskets->count < 5000; baskets->count++) {
    size_t size, *offset = &baskets->offsets[baskets->count];
    check(kdpp_sampler_draw(shopper, baskets->items + offset[0], N, &size));
    offset[1] = offset[0] + size;
  }
  kdpp_sampler_free(shopper);
  kdpp_kernel_free(shop);
}

int main(int argc, char **argv) {
  Baskets baskets = {0, 0, allocate(MOST_BASKETS + 1, sizeof(size_t)),
                     allocate(MOST_ITEMS, sizeof(size_t))};
  if (argc > 1) read_baskets(argv[1], &baskets);
  else invent_baskets(&baskets);

  kdpp_kernel *kernel;
  double likelihood, converged;
  check(kdpp_fit(baskets.catalogue, baskets.count, baskets.offsets, baskets.items, NULL, &kernel));
  check(kdpp_kernel_info(kernel, "log_likelihood", &likelihood, 1, NULL));
  check(kdpp_kernel_info(kernel, "converged", &converged, 1, NULL));
  printf("%zu baskets of %zu items: mean log-likelihood %.3f, %s\n", baskets.count,
         baskets.catalogue, likelihood, converged ? "converged" : "not converged");

  /* Start from item 1, and keep adding the likeliest next item. */
  size_t basket[4] = {0};
  double *chances = allocate(baskets.catalogue, sizeof(double));
  kdpp_options *partial = kdpp_options_new();
  for (size_t size = 1; size < 4; size++) {
    check(kdpp_options_set_items(partial, "include", basket, size));
    check(kdpp_kernel_next_item(kernel, partial, &basket[size], chances, baskets.catalogue));
    printf("after");
    for (size_t i = 0; i < size; i++) printf(" %zu", basket[i] + 1);
    printf(" suggest %zu (probability %.3f)\n", basket[size] + 1, chances[basket[size]]);
  }

  kdpp_options_free(partial);
  kdpp_kernel_free(kernel);
  free(chances);
  free(baskets.offsets);
  free(baskets.items);
  return 0;
}
