/* What the routines share. The R code has already checked the type of every argument. */
#ifndef SHIM_H
#define SHIM_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <kdpp.h>
#include <stdbool.h>

#include "routines.h"

/* boundary.c: errors and callbacks. An R error is a longjmp, which must never cross the library. */

void boundary_init(void);
/* Signals an R error of the class that belongs to `status`. */
void NORET fail(kdpp_status status, const char *format, ...);
/* Follows every library call that can fail: resumes a callback's jump, or signals the error. */
void check(kdpp_status status);
/* Runs R code for the library. Returns non-zero if it jumped; the jump then waits for check(). */
int guarded(SEXP (*body)(void *), void *data);
bool inside_callback(void);

/* progress.c */

int report_progress(const char *stage, uint64_t done, uint64_t total, void *user);
void end_progress(void);

/* handle.c: the library's handles as external pointers. */

typedef enum { OPTIONS, TREE, GRAPH, KERNEL, SAMPLER } handle_kind;

typedef struct handle {
  handle_kind kind;
  union {
    kdpp_options *options;
    kdpp_tree *tree;
    kdpp_graph *graph;
    kdpp_kernel *kernel;
    kdpp_sampler *sampler;
  } as;
  int shares;
  double bytes;
  /* A sampler's share of its kernel, and its room for a draw. */
  struct handle *kernel;
  size_t *room;
} handle;

void handle_init(void);
/* An empty handle, which keeps the environment `state` alive. */
SEXP handle_new(handle_kind kind, SEXP state);
handle *handle_of(SEXP pointer, handle_kind kind);
/* Notes roughly how much memory a handle holds, which R's collector cannot see. */
void handle_weigh(SEXP pointer, double bytes);
/* The kernel of a kernel or of a sampler. */
const kdpp_kernel *kernel_of(SEXP pointer);

/* options.c */

void options_init(void);
/* NULL stands for the defaults. All options carry the progress callback. */
const kdpp_options *options_of(SEXP pointer);
/* The same, with the options that describe an array of R's. */
const kdpp_options *array_options_of(SEXP pointer, bool borrow);

/* kernel.c */

/* Where a constructor puts its kernel. */
kdpp_kernel **kernel_in(SEXP pointer);
/* Finishes a kernel whose constructor returned `status`, and unprotects the pointer. */
SEXP kernel_made(SEXP pointer, kdpp_status status);

/* room.c: arrays last until the routine returns. Vectors hold integers, reals or strings. */

size_t *new_items(size_t count);
SEXP new_vector(SEXPTYPE type, size_t length);
SEXP new_matrix(SEXPTYPE type, int rows, int columns);
/* Puts a new vector in a list, which protects it. */
SEXP new_element(SEXP list, int place, SEXPTYPE type, size_t length);
/* Of integers or reals. */
void *values_of(SEXP numbers);

/* convert.c: R counts from 1 and the library from 0. */

size_t size_from(SEXP number);
uint64_t uint64_from(SEXP number_or_digits);
uint64_t random_uint63(void);
size_t *items_from(SEXP integers);
/* SIZE_MAX, the library's "none", becomes NA. */
SEXP items_to(const size_t *items, size_t count);
const double *reals_or_null(SEXP reals);
const char *text_from(SEXP string);
const char *path_from(SEXP string);
/* Of strings, or of integers. */
const char *const *texts_or_null(SEXP strings);
/* NA for NULL. */
SEXP text_to(const char *text);

#endif
