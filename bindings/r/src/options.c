/* Options, their descriptions, and the registry. */
#include "shim.h"

static kdpp_options *defaults, *array_defaults[2];

static kdpp_options *new_options(void) {
  kdpp_options *options = kdpp_options_new();
  kdpp_options_set_progress(options, report_progress, NULL);
  return options;
}

static kdpp_options *for_array(kdpp_options *options, bool borrow) {
  kdpp_options_set_text(options, "layout", "column");
  kdpp_options_set_int(options, "borrow", borrow);
  return options;
}

void options_init(void) {
  defaults = new_options();
  array_defaults[false] = for_array(new_options(), false);
  array_defaults[true] = for_array(new_options(), true);
}

const kdpp_options *options_of(SEXP pointer) {
  return Rf_isNull(pointer) ? defaults : handle_of(pointer, OPTIONS)->as.options;
}

const kdpp_options *array_options_of(SEXP pointer, bool borrow) {
  if (Rf_isNull(pointer)) return array_defaults[borrow];
  return for_array(handle_of(pointer, OPTIONS)->as.options, borrow);
}

static kdpp_status set_option(kdpp_options *options, const char *name, kdpp_option_type type,
                              SEXP value) {
  switch (type) {
    case KDPP_OPTION_INT:
      return kdpp_options_set_int(options, name, (int64_t)Rf_asReal(value));
    case KDPP_OPTION_REAL:
      return kdpp_options_set_real(options, name, Rf_asReal(value));
    case KDPP_OPTION_TEXT:
      return kdpp_options_set_text(options, name, text_from(value));
    case KDPP_OPTION_REALS:
      return kdpp_options_set_reals(options, name, REAL_RO(value), XLENGTH(value));
    case KDPP_OPTION_ITEMS:
      return kdpp_options_set_items(options, name, items_from(value), XLENGTH(value));
    case KDPP_OPTION_MATRIX:
      return kdpp_options_set_matrix(options, name, REAL_RO(value), Rf_nrows(value),
                                     Rf_ncols(value));
    case KDPP_OPTION_TREE:
      return kdpp_options_set_tree(options, name, handle_of(value, TREE)->as.tree);
    case KDPP_OPTION_GRAPH:
      return kdpp_options_set_graph(options, name, handle_of(value, GRAPH)->as.graph);
  }
  fail(KDPP_INTERNAL, "an option has the unknown type %d", (int)type);
}

SEXP r_options_new(SEXP values, SEXP types) {
  SEXP pointer = PROTECT(handle_new(OPTIONS, R_NilValue));
  kdpp_options *options = handle_of(pointer, OPTIONS)->as.options = new_options();
  const char *const *names = texts_or_null(Rf_getAttrib(values, R_NamesSymbol));
  for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
    check(set_option(options, names[i], INTEGER_RO(types)[i] - 1, VECTOR_ELT(values, i)));
  }
  UNPROTECT(1);
  return pointer;
}

static SEXP table_to(const char *about, const kdpp_option_info *options, size_t count) {
  const char *fields[] = {"name", "type", "default", "help", "about", ""};
  SEXP table = PROTECT(Rf_mkNamed(VECSXP, fields));
  SEXP name = new_element(table, 0, STRSXP, count), type = new_element(table, 1, INTSXP, count);
  SEXP usual = new_element(table, 2, STRSXP, count), help = new_element(table, 3, STRSXP, count);
  for (size_t i = 0; i < count; i++) {
    SET_STRING_ELT(name, i, text_to(options[i].name));
    INTEGER(type)[i] = (int)options[i].type + 1;
    SET_STRING_ELT(usual, i, text_to(options[i].default_text));
    SET_STRING_ELT(help, i, text_to(options[i].help));
  }
  SET_VECTOR_ELT(table, 4, Rf_ScalarString(text_to(about)));
  UNPROTECT(1);
  return table;
}

SEXP r_describe_call(SEXP call) {
  const kdpp_option_info *options;
  size_t count;
  check(kdpp_options_describe(text_from(call), &options, &count));
  return table_to(NULL, options, count);
}

SEXP r_describe_kernel(SEXP name) {
  const char *about;
  const kdpp_option_info *options;
  size_t count;
  check(kdpp_registry_describe(text_from(name), &about, &options, &count));
  return table_to(about, options, count);
}

SEXP r_registry_names(void) {
  size_t count = kdpp_registry_size();
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (size_t i = 0; i < count; i++) SET_STRING_ELT(names, i, text_to(kdpp_registry_name(i)));
  UNPROTECT(1);
  return names;
}

SEXP r_registry_load(SEXP path) {
  check(kdpp_registry_load(path_from(path)));
  return R_NilValue;
}

SEXP r_version(void) { return Rf_mkString(kdpp_version()); }
