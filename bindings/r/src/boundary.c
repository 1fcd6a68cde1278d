/* Carries errors across the library in both directions. Callbacks only ever run on R's thread. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "shim.h"

/* One continuation is enough: no R code runs between a jump and the check() that resumes it. */
static SEXP continuation;
static bool jump_waits;
static int callback_depth;

void boundary_init(void) {
  continuation = R_MakeUnwindCont();
  R_PreserveObject(continuation);
}

static void NORET signal_error(kdpp_status status, const char *message) {
  SEXP text = PROTECT(Rf_ScalarString(text_to(message)));
  SEXP code = PROTECT(Rf_ScalarInteger((int)status));
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("kdpp"))));
  Rf_eval(PROTECT(Rf_lang3(Rf_install("signal_status"), code, text)), package);
  Rf_error("%s", CHAR(STRING_ELT(text, 0)));
}

void fail(kdpp_status status, const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  signal_error(status, message);
}

void check(kdpp_status status) {
  if (callback_depth == 0) end_progress();
  if (jump_waits) {
    jump_waits = false;
    R_ContinueUnwind(continuation);
  }
  if (status != KDPP_OK) signal_error(status, kdpp_last_error_from_one());
}

static void intercept(void *landing, Rboolean jumped) {
  if (jumped) longjmp(*(jmp_buf *)landing, 1);
}

int guarded(SEXP (*body)(void *), void *data) {
  if (jump_waits) return 1;
  jmp_buf landing;
  callback_depth++;
  if (setjmp(landing)) {
    jump_waits = true;
  } else {
    R_UnwindProtect(body, data, intercept, &landing, continuation);
  }
  callback_depth--;
  return jump_waits;
}

bool inside_callback(void) { return callback_depth > 0; }
