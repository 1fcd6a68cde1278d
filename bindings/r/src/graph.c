/* Graphs. */
#include <stdlib.h>

#include "shim.h"

static const double BYTES_AN_ELEMENT = 48;

static kdpp_graph **graph_in(SEXP pointer) { return &handle_of(pointer, GRAPH)->as.graph; }

/* Also unprotects the pointer. */
static SEXP graph_made(SEXP pointer, kdpp_status status) {
  check(status);
  const kdpp_graph *graph = *graph_in(pointer);
  handle_weigh(pointer, BYTES_AN_ELEMENT * (kdpp_graph_vertices(graph) + kdpp_graph_edges(graph)));
  UNPROTECT(1);
  return pointer;
}

SEXP r_graph_read(SEXP path, SEXP options, SEXP state) {
  SEXP graph = PROTECT(handle_new(GRAPH, state));
  return graph_made(graph, kdpp_graph_read(path_from(path), options_of(options), graph_in(graph)));
}

SEXP r_graph_parse(SEXP bytes, SEXP options, SEXP state) {
  SEXP graph = PROTECT(handle_new(GRAPH, state));
  return graph_made(
      graph, kdpp_graph_parse(RAW(bytes), XLENGTH(bytes), options_of(options), graph_in(graph)));
}

SEXP r_graph_from_edges(SEXP vertices, SEXP from, SEXP to, SEXP weights, SEXP labels, SEXP options,
                        SEXP state) {
  SEXP graph = PROTECT(handle_new(GRAPH, state));
  return graph_made(graph, kdpp_graph_from_labelled_edges(
                               size_from(vertices), XLENGTH(from), items_from(from), items_from(to),
                               reals_or_null(weights), texts_or_null(labels), options_of(options),
                               graph_in(graph)));
}

/* NULL if an id is negative or NA. */
SEXP r_graph_from_ids(SEXP from, SEXP to, SEXP weights, SEXP options, SEXP state) {
  const int *first = INTEGER_RO(from), *second = INTEGER_RO(to);
  const size_t count = XLENGTH(from);
  SEXP graph = PROTECT(handle_new(GRAPH, state));
  kdpp_status status = kdpp_graph_from_ids(count, first, second, reals_or_null(weights),
                                           options_of(options), graph_in(graph));
  for (size_t edge = 0; status == KDPP_INVALID_ARGUMENT && edge < count; edge++) {
    if (first[edge] >= 0 && second[edge] >= 0) continue;
    UNPROTECT(1);
    return R_NilValue;
  }
  return graph_made(graph, status);
}

SEXP r_graph_counts(SEXP pointer) {
  const kdpp_graph *graph = *graph_in(pointer);
  SEXP counts = Rf_mkNamed(REALSXP, (const char *[]){"vertices", "edges", "components", ""});
  REAL(counts)[0] = kdpp_graph_vertices(graph);
  REAL(counts)[1] = kdpp_graph_edges(graph);
  REAL(counts)[2] = kdpp_graph_components(graph);
  return counts;
}

SEXP r_graph_vertices(SEXP pointer) {
  const kdpp_graph *graph = *graph_in(pointer);
  size_t count = kdpp_graph_vertices(graph);
  SEXP table = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"label", "component", ""}));
  SEXP labels = new_element(table, 0, STRSXP, count);
  int *components = INTEGER(new_element(table, 1, INTSXP, count));
  for (size_t vertex = 0; vertex < count; vertex++) {
    SET_STRING_ELT(labels, vertex, text_to(kdpp_graph_label(graph, vertex)));
    components[vertex] = (int)kdpp_graph_component(graph, vertex) + 1;
  }
  UNPROTECT(1);
  return table;
}

SEXP r_graph_edges(SEXP pointer) {
  const kdpp_graph *graph = *graph_in(pointer);
  size_t count = kdpp_graph_edges(graph);
  SEXP table = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"from", "to", "weight", ""}));
  int *from = INTEGER(new_element(table, 0, INTSXP, count));
  int *to = INTEGER(new_element(table, 1, INTSXP, count));
  double *weights = REAL(new_element(table, 2, REALSXP, count));
  for (size_t edge = 0; edge < count; edge++) {
    from[edge] = (int)kdpp_graph_edge_from(graph, edge) + 1;
    to[edge] = (int)kdpp_graph_edge_to(graph, edge) + 1;
    weights[edge] = kdpp_graph_edge_weight(graph, edge);
  }
  UNPROTECT(1);
  return table;
}

static int as_given(const kdpp_graph *graph, size_t vertex, bool is_id) {
  return is_id ? atoi(kdpp_graph_label(graph, vertex)) : (int)vertex + 1;
}

/* Each edge's row among those given, whose order the graph keeps. */
SEXP r_graph_rows(SEXP pointer, SEXP from, SEXP to, SEXP are_ids) {
  const kdpp_graph *graph = *graph_in(pointer);
  const bool is_id = Rf_asLogical(are_ids);
  const int *first = INTEGER_RO(from), *second = INTEGER_RO(to), given = Rf_length(from);
  SEXP rows = Rf_allocVector(INTSXP, kdpp_graph_edges(graph));
  for (int edge = 0, row = 0; edge < Rf_length(rows); edge++) {
    int a = as_given(graph, kdpp_graph_edge_from(graph, edge), is_id);
    int b = as_given(graph, kdpp_graph_edge_to(graph, edge), is_id);
    while (row < given && (first[row] != a || second[row] != b)) row++;
    INTEGER(rows)[edge] = ++row;
  }
  return rows;
}

SEXP r_graph_find(SEXP pointer, SEXP label) {
  size_t vertex;
  check(kdpp_graph_find(*graph_in(pointer), text_from(label), &vertex));
  return items_to(&vertex, 1);
}

SEXP r_graph_nearest(SEXP pointer, SEXP chosen) {
  size_t size = kdpp_graph_vertices(*graph_in(pointer)), *nearest = new_items(size);
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"nearest", "distance", ""}));
  double *distance = REAL(new_element(result, 1, REALSXP, size));
  check(kdpp_graph_nearest(*graph_in(pointer), items_from(chosen), XLENGTH(chosen),
                           options_of(R_NilValue), nearest, distance, size));
  SET_VECTOR_ELT(result, 0, items_to(nearest, size));
  UNPROTECT(1);
  return result;
}

SEXP r_graph_commute_time(SEXP pointer, SEXP from, SEXP to) {
  double steps;
  check(kdpp_graph_commute_time(*graph_in(pointer), size_from(from) - 1, size_from(to) - 1,
                                options_of(R_NilValue), &steps));
  return Rf_ScalarReal(steps);
}
