/* Listens for Ctrl-C during long work, and shows a bar as the option kdpp.progress says. */
#include "shim.h"

/* Reports come ten times a second, and a bar that vanishes at once only flickers. */
enum { QUIET_REPORTS = 3, STAGE_WIDTH = 32, BAR_WIDTH = 30, LINE_WIDTH = 72 };

static int reports;
static bool bar_is_shown;

typedef struct {
  const char *stage;
  double done, total;
} report;

static void draw_bar(const report *now) {
  static const char full[] = "==============================";
  bar_is_shown = true;
  REprintf("\r%-*.*s ", STAGE_WIDTH, STAGE_WIDTH, now->stage);
  if (now->total > 0) {
    double share = now->done < now->total ? now->done / now->total : 1;
    REprintf("[%-*.*s] %3d%%", BAR_WIDTH, (int)(share * BAR_WIDTH), full, (int)(100 * share));
  } else {
    REprintf("%c %-*.0f", "|/-\\"[reports % 4], BAR_WIDTH + 5, now->done);
  }
  R_FlushConsole();
}

static SEXP hear(void *data) {
  const report *now = data;
  R_CheckUserInterrupt();
  SEXP wish = PROTECT(Rf_GetOption1(Rf_install("kdpp.progress")));
  if (Rf_isFunction(wish)) {
    SEXP stage = PROTECT(Rf_ScalarString(text_to(now->stage)));
    SEXP done = PROTECT(Rf_ScalarReal(now->done));
    SEXP total = PROTECT(Rf_ScalarReal(now->total > 0 ? now->total : NA_REAL));
    Rf_eval(PROTECT(Rf_lang4(wish, stage, done, total)), R_GlobalEnv);
    UNPROTECT(4);
  } else if (++reports > QUIET_REPORTS) {
    SEXP ask = PROTECT(Rf_lang1(Rf_install("interactive")));
    if (Rf_asLogical(Rf_isNull(wish) ? Rf_eval(ask, R_BaseEnv) : wish) == TRUE) draw_bar(now);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return R_NilValue;
}

int report_progress(const char *stage, uint64_t done, uint64_t total, void *user) {
  (void)user;
  report now = {stage, (double)done, (double)total};
  return guarded(hear, &now);
}

void end_progress(void) {
  reports = 0;
  if (!bar_is_shown) return;
  bar_is_shown = false;
  REprintf("\r%*s\r", LINE_WIDTH, "");
}
