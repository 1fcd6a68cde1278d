/* Handles as external pointers.
 *
 * A pointer's state hangs on a weak reference whose key is the pointer. So it lives exactly as long
 * as the pointer, cycles through it are collected, and it is never serialised. */
#include <stdlib.h>

#include "shim.h"

static const char *const kind_names[] = {"options", "tree", "graph", "kernel", "sampler"};
static const char *const class_names[] = {"kdpp_options", "kdpp_tree", "kdpp_graph", "kdpp_kernel",
                                          "kdpp_sampler"};
static SEXP open_tag, closed_tag;

static const double FIRST_COLLECTION_BYTES = 1e9;
static double live_bytes, collection_bytes;

void handle_init(void) {
  open_tag = Rf_install("kdpp_open");
  closed_tag = Rf_install("kdpp_closed");
}

static void drop_share(handle *self) {
  if (!self || --self->shares > 0) return;
  switch (self->kind) {
    case OPTIONS: kdpp_options_free(self->as.options); break;
    case TREE: kdpp_tree_free(self->as.tree); break;
    case GRAPH: kdpp_graph_free(self->as.graph); break;
    case KERNEL: kdpp_kernel_free(self->as.kernel); break;
    case SAMPLER: kdpp_sampler_free(self->as.sampler); break;
  }
  live_bytes -= self->bytes;
  drop_share(self->kernel);
  free(self->room);
  free(self);
}

static void finalize(SEXP pointer) {
  drop_share(R_ExternalPtrAddr(pointer));
  R_ClearExternalPtr(pointer);
}

static SEXP null_pointer(handle_kind kind, SEXP state) {
  SEXP pointer = PROTECT(R_MakeExternalPtr(NULL, open_tag, R_NilValue));
  R_SetExternalPtrProtected(pointer, R_MakeWeakRefC(pointer, state, finalize, FALSE));
  Rf_setAttrib(pointer, R_ClassSymbol, PROTECT(Rf_mkString(class_names[kind])));
  UNPROTECT(2);
  return pointer;
}

SEXP handle_new(handle_kind kind, SEXP state) {
  if (live_bytes > FIRST_COLLECTION_BYTES && live_bytes > collection_bytes) {
    R_gc();
    collection_bytes = 2 * live_bytes;
  }
  SEXP pointer = null_pointer(kind, state);
  handle *self = calloc(1, sizeof *self);
  if (!self) fail(KDPP_TOO_LARGE, "there is no memory for a %s", kind_names[kind]);
  self->kind = kind;
  self->shares = 1;
  R_SetExternalPtrAddr(pointer, self);
  return pointer;
}

static bool is_open(SEXP pointer) {
  return TYPEOF(pointer) == EXTPTRSXP && R_ExternalPtrTag(pointer) == open_tag &&
         R_ExternalPtrAddr(pointer);
}

static handle *open_handle(SEXP pointer) {
  if (is_open(pointer)) return R_ExternalPtrAddr(pointer);
  const char *noun = "object";
  for (int kind = TREE; kind <= SAMPLER; kind++) {
    if (Rf_inherits(pointer, class_names[kind])) noun = kind_names[kind];
  }
  SEXP tag = TYPEOF(pointer) == EXTPTRSXP ? R_ExternalPtrTag(pointer) : R_NilValue;
  if (tag == closed_tag) fail(KDPP_INVALID_ARGUMENT, "this %s was closed; make it again", noun);
  if (tag == open_tag) {
    fail(KDPP_INVALID_ARGUMENT,
         "this %s was restored from a saved workspace or sent from another process, which it "
         "cannot survive; make it again",
         noun);
  }
  fail(KDPP_INVALID_ARGUMENT, "this %s was not made by kdpp", noun);
}

handle *handle_of(SEXP pointer, handle_kind kind) {
  handle *self = open_handle(pointer);
  if (self->kind != kind) {
    fail(KDPP_INVALID_ARGUMENT, "this call needs a %s, not a %s", kind_names[kind],
         kind_names[self->kind]);
  }
  return self;
}

void handle_weigh(SEXP pointer, double bytes) {
  open_handle(pointer)->bytes += bytes;
  live_bytes += bytes;
}

const kdpp_kernel *kernel_of(SEXP pointer) {
  handle *self = open_handle(pointer);
  return (self->kernel ? self->kernel : handle_of(pointer, KERNEL))->as.kernel;
}

SEXP r_handle_state(SEXP pointer) {
  open_handle(pointer);
  return R_WeakRefValue(R_ExternalPtrProtected(pointer));
}

/* Another pointer to the same handle, which stays open when the first is closed. */
SEXP r_handle_share(SEXP pointer) {
  handle *self = open_handle(pointer);
  SEXP share = null_pointer(self->kind, r_handle_state(pointer));
  self->shares++;
  R_SetExternalPtrAddr(share, self);
  return share;
}

SEXP r_handle_is_open(SEXP pointer) { return Rf_ScalarLogical(is_open(pointer)); }

SEXP r_handle_close(SEXP pointer) {
  if (!is_open(pointer)) return R_NilValue;
  R_SetExternalPtrTag(pointer, closed_tag);
  /* The call that ran a callback may be using the handle, so then the collector frees it. */
  if (!inside_callback()) R_RunWeakRefFinalizer(R_ExternalPtrProtected(pointer));
  return R_NilValue;
}

/* A link keeps its target alive but has no address, so all links are identical(). */
SEXP r_link_new(SEXP target) {
  SEXP link = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_SetExternalPtrProtected(link, R_MakeWeakRef(link, target, R_NilValue, FALSE));
  UNPROTECT(1);
  return link;
}

SEXP r_link_target(SEXP link) {
  SEXP reference = TYPEOF(link) == EXTPTRSXP ? R_ExternalPtrProtected(link) : R_NilValue;
  return TYPEOF(reference) == WEAKREFSXP ? R_WeakRefValue(reference) : R_NilValue;
}
