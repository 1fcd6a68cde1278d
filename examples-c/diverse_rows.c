/* Prints k diverse rows of a CSV table, as they are written there, under its header.
 *
 *   diverse_rows TABLE [K] [SEED]
 *
 * It compares rows by the columns that hold numbers, in whatever units, and leaves out rows that
 * lack one of them, and a last row of totals. It says on stderr which columns those are, and what
 * it left out. The file is UTF-8; commas, semicolons or tabs separate its fields.
 */
#include "example.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct {
  const char *start, *end;
} span;

static void stop(const char *path, const char *problem) {
  fprintf(stderr, "error: %s %s\n", path, problem);
  exit(1);
}

static span read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
  if (size < 0 || fseek(file, 0, SEEK_SET)) stop(path, "cannot be read");
  char *text = allocate((size_t)size + 1, 1);
  if (fread(text, 1, (size_t)size, file) != (size_t)size) stop(path, "cannot be read");
  if (strlen(text) != (size_t)size) stop(path, "is not UTF-8 text; save it as CSV UTF-8");
  fclose(file);
  return (span){text, text + size};
}

/* Takes the text up to the next of `marks` outside quotes off the front of `rest`. */
static span take(span *rest, const char *marks) {
  const char *at = rest->start;
  for (int quoted = 0; at < rest->end && (quoted || !strchr(marks, *at)); at++)
    quoted ^= *at == '"';
  span piece = {rest->start, at};
  rest->start = at + 1;
  return piece;
}

static size_t count_fields(span row, const char *separator) {
  size_t count = 0;
  for (; row.start <= row.end; count++) take(&row, separator);
  return count;
}

static size_t count_filled(span row, const char *separator) {
  size_t count = 0;
  while (row.start <= row.end) {
    span field = take(&row, separator);
    count += field.start + strspn(field.start, " \"") < field.end;
  }
  return count;
}

/* A field's number with this decimal `mark`, or NaN. The other mark may group thousands. */
static double number(span field, char mark) {
  char digits[64] = "", *end;
  size_t length = 0;
  for (const char *at = field.start; at < field.end; at++) {
    if (length + 1 == sizeof digits) return NAN;
    if (*at == (mark == '.' ? ',' : '.')) {
      if (strspn(at + 1, "0123456789") != 3 || strchr(digits, '.')) return NAN;
    } else if (!strncmp(at, "\xE2\x88\x92", 3)) {
      digits[length++] = '-'; /* the typeset minus */
    } else if (isgraph((unsigned char)*at) && !strchr("\"'$%", *at)) {
      /* Quotes, spaces and signs of a unit go: most of the last two are beyond ASCII. */
      digits[length++] = *at == mark ? '.' : *at;
    }
  }
  double value = strtod(digits, &end);
  return length && !*end && isfinite(value) ? value : NAN;
}

/* Takes a field off the front of a row, or an empty one if the row has run out. */
static span next_field(span *row, const char *separator) {
  return row->start <= row->end ? take(row, separator) : (span){row->end, row->end};
}

/* Fills `out`, if there is one, with a column's numbers `stride` apart, and counts them. */
static size_t read_column(const span *fields, size_t n, char mark, double *out, size_t stride) {
  size_t count = 0;
  for (size_t row = 0; row < n; row++) {
    double value = number(fields[row], mark);
    if (out) out[row * stride] = value;
    count += !isnan(value);
  }
  return count;
}

/* Whether the last of several rows is the sum of the others. As an outlier, it would be drawn. */
static int ends_with_totals(const double *values, size_t n, size_t d) {
  if (n <= 4) return 0;
  for (size_t column = 0; column < d; column++) {
    double sum = 0;
    for (size_t row = 0; row + 1 < n; row++) sum += values[row * d + column];
    if (fabs(values[(n - 1) * d + column] - sum) > 1e-3 * fabs(sum)) return 0;
  }
  return 1;
}

int main(int argc, char **argv) {
  if (argc < 2) stop("usage:", "diverse_rows TABLE [K] [SEED]");
  size_t k = argc > 2 ? strtoul(argv[2], NULL, 10) : 10;
  uint64_t seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
  span file = read_file(argv[1]), rest = file;
  if (!strncmp(rest.start, "\xEF\xBB\xBF", 3)) rest.start += 3;
  size_t lines = count_fields(rest, "\r\n"), n = 0;
  span *rows = allocate(lines, sizeof *rows);
  for (size_t line = 0; line < lines; line++) {
    rows[n] = take(&rest, "\r\n");
    n += count_filled(rows[n], ",;\t") > 0;
  }
  if (n < 2) stop(argv[1], "needs a header and at least one row");

  /* A row in the middle shows the separator. The header is the first row that is about as full. */
  const char *separator = count_fields(rows[n / 2], "\t") > 1  ? "\t"
                          : count_fields(rows[n / 2], ";") > 1 ? ";"
                                                               : ",";
  size_t width = count_fields(rows[n / 2], separator), header = 0;
  while (2 * count_filled(rows[header], separator) <= count_filled(rows[n / 2], separator)) header++;
  span *body = rows + header + 1;
  n -= header + 1;

  /* Keep the columns that are mostly numbers, each with the decimal mark that reads more. */
  double *values = allocate(n * width, sizeof *values);
  span *fields = allocate(n, sizeof *fields), *unread = allocate(n, sizeof *unread);
  span names = rows[header];
  memcpy(unread, body, n * sizeof *body);
  char usual = *separator == ';' ? ',' : '.', other = usual == '.' ? ',' : '.';
  size_t d = 0, kept = 0;
  for (size_t column = 0; column < width; column++) {
    for (size_t row = 0; row < n; row++) fields[row] = next_field(&unread[row], separator);
    span name = next_field(&names, separator);
    int is_other = read_column(fields, n, other, NULL, 0) > read_column(fields, n, usual, NULL, 0);
    if (2 * read_column(fields, n, is_other ? other : usual, values + d, width) <= n) continue;
    fprintf(stderr, "%s %.*s", d++ ? "," : "comparing by", (int)(name.end - name.start), name.start);
  }
  if (!d) stop(argv[1], "has no column of numbers");
  for (size_t row = 0; row < n; row++) {
    size_t found = 0;
    for (; found < d && !isnan(values[row * width + found]); found++)
      values[kept * d + found] = values[row * width + found];
    if (found == d) body[kept++] = body[row];
  }
  fprintf(stderr, "; %zu of %zu rows lack one of these\n", n - kept, n);
  if (ends_with_totals(values, kept, d)) {
    fprintf(stderr, "leaving out the last row, which holds the totals\n");
    kept--;
  }

  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  check(kdpp_kernel_points(kept, d, values, NULL, &kernel));
  check(kdpp_sampler_new(kernel, k, seed, NULL, &sampler));
  size_t *items = allocate(k, sizeof *items);
  check(kdpp_sampler_draw(sampler, items, k, NULL));
  for (size_t at = 0; at <= k; at++) {
    span row = at ? body[items[at - 1]] : rows[header];
    printf("%.*s\n", (int)(row.end - row.start), row.start);
  }

  kdpp_sampler_free(sampler);
  kdpp_kernel_free(kernel);
  free(items);
  free(unread);
  free(fields);
  free(values);
  free(rows);
  free((char *)file.start);
  return 0;
}
