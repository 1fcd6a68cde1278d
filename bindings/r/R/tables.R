# Matrices and data frames.

# Past this many entries (4 GB), a sparse matrix is not made dense.
most_dense_entries <- 5e8

is_s4_matrix <- function(x) {
  # inherits() knows the class only once Matrix is loaded, which it is not after readRDS().
  isS4(x) && requireNamespace("Matrix", quietly = TRUE) && inherits(x, "Matrix")
}

# A matrix of doubles. One that already is comes back uncopied.
as_numeric_matrix <- function(x, what) {
  if (is.matrix(x) && is.double(x)) return(x)
  if (is.data.frame(x)) {
    x <- numeric_columns(x, what)
  } else if (is_s4_matrix(x)) {
    x <- made_dense(x, what)
  } else if (inherits(x, "dist")) {
    abort(what, " holds distances, but a kernel holds similarities, such as exp(-as.matrix(d))")
  }
  if (!is.numeric(x) && !is.logical(x) || length(dim(x)) > 2) {
    abort(what, " must be a matrix or data frame of numbers, not ", described(x))
  }
  if (!is.matrix(x)) x <- as.matrix(unclass(x))
  storage.mode(x) <- "double"
  x
}

made_dense <- function(x, what) {
  if (inherits(x, "sparseMatrix") && prod(dim(x)) > most_dense_entries) {
    abort(
      what, " is sparse, and too large to make dense; give its entries as a function",
      class = "too_large"
    )
  }
  as.matrix(x)
}

numeric_columns <- function(x, what) {
  x <- as.data.frame(x)
  numeric <- vapply(x, function(column) !is.factor(column) && !is.character(column), NA) &
    vapply(x, is.atomic, NA)
  if (!any(numeric)) abort(what, " has no column of numbers")
  if (!all(numeric)) message("Ignoring non-numeric columns: ", toString(names(x)[!numeric]))
  x <- x[numeric]
  x[] <- lapply(x, unclass)
  x <- as.matrix(x)
  if (anyNA(x)) {
    cell <- which(is.na(x), arr.ind = TRUE)[1, ]
    abort(
      what, " has a missing value in row ", cell[1], ", column ", quoted(colnames(x)[cell[2]]),
      "; see na.omit()"
    )
  }
  x
}

as_table <- function(x) {
  if (!is.numeric(x) || is.object(x)) return(as.data.frame(x))
  list2DF(`names<-`(.Call(C_matrix_columns, x), colnames(x) %||% paste0("V", seq_len(ncol(x)))))
}

# The place of the first column with one of these names, in any letter case.
column_named <- function(x, names) {
  place <- which(tolower(trimws(names(x))) %in% names)
  if (length(place)) place[1]
}

# Ids as text, with whole numbers in full: as.character() would give 1e+05.
id_text <- function(ids) {
  if (!is.double(ids) || is.object(ids) || any(ids != trunc(ids), na.rm = TRUE)) {
    return(as.character(ids))
  }
  replace(sprintf("%.0f", ids), is.na(ids), NA)
}

# Columns of ids, all in one type. Integers are matched far faster than text.
id_columns <- function(...) {
  fits <- function(ids) {
    is.numeric(ids) && !is.object(ids) &&
      (is.integer(ids) || all(ids == trunc(ids) & abs(ids) < 2^31, na.rm = TRUE))
  }
  lapply(list(...), if (all(vapply(list(...), fits, NA))) as.integer else id_text)
}

# Runs the reader of a file, or the parser of text or of a connection.
read_input <- function(file, text, read, parse) {
  if (is.null(file) == is.null(text)) abort("give either `data` or `text`")
  if (inherits(file, "connection")) {
    if (!isOpen(file)) on.exit(close(file))
    text <- readLines(file, warn = FALSE)
  }
  if (is.null(text)) return(read(path.expand(as_string(file, "a file's path"))))
  if (is.character(text)) text <- charToRaw(paste(enc2utf8(text), collapse = "\n"))
  if (!is.raw(text)) abort("`text` must be strings or raw bytes, not ", described(text))
  parse(text)
}

is_readable <- function(x) {
  is.null(x) || is.character(x) && !is.matrix(x) || inherits(x, "connection")
}

refuse_options <- function(options, why) {
  options <- named_options(options)
  if (length(options)) abort("`", names(options)[1], "` cannot apply ", why)
}
