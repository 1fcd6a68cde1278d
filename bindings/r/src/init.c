/* Registers the routines when the package loads. */
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "shim.h"

/* The cast through void (*)(void) tells the compiler that the change of type is meant. */
#define ENTRY(name, count) {#name, (DL_FUNC)(void (*)(void))r_##name, count},

static const R_CallMethodDef routines[] = {ROUTINES(ENTRY){NULL, NULL, 0}};

void attribute_visible R_init_kdpp(DllInfo *dll) {
  R_registerRoutines(dll, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  boundary_init();
  handle_init();
  options_init();
}
