# Errors, and checks of single arguments.

status_classes <- c(
  "invalid_argument", "invalid_kernel", "infeasible", "io", "parse", "callback", "cancelled",
  "too_large", "unsupported", "internal"
)

abort <- function(..., class = "invalid_argument") {
  stop(errorCondition(paste0(...), class = c(paste0("kdpp_", class), "kdpp_error")))
}

# The C code signals the library's errors through this.
signal_status <- function(status, message) abort(message, class = status_classes[status])

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

quoted <- function(x) encodeString(as.character(x), quote = "\"")

# A few of many labels, for a message.
listed <- function(x) {
  more <- if (length(x) > 3) sprintf(" and %d more", length(x) - 3)
  paste0(toString(quoted(utils::head(x, 3))), more)
}

# What was given instead, for a message.
described <- function(x) {
  if (is.null(x) || !is.atomic(x) || is.object(x)) {
    paste("an object of class", class(x)[1])
  } else if (length(x) == 1) {
    if (is.character(x)) quoted(x) else format(x)
  } else {
    sprintf("a %s %s of length %d", mode(x), if (is.matrix(x)) "matrix" else "vector", length(x))
  }
}

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

is_whole <- function(x, least, most) {
  is.numeric(x) && length(x) == 1 && !is.na(x) && (x >= least & x <= most & x == trunc(x))
}

as_string <- function(x, what) {
  if (is.factor(x)) x <- as.character(x)
  if (!is_string(x)) abort(what, " must be one string, not ", described(x))
  x
}

as_count <- function(x, what) {
  if (!is_whole(x, 0, .Machine$integer.max)) {
    abort(what, " must be a whole number from 0 to 2^31 - 1, not ", described(x))
  }
  as.integer(x)
}

# R's numbers are exact only up to 2^53, so a larger one comes as a string of digits.
as_uint64 <- function(x, what, least = 0) {
  digits <- is_string(x) && grepl("^[0-9]+$", x) && as.numeric(x) >= least
  if (!digits && !is_whole(x, least, 2^53)) {
    abort(
      what, " must be a whole number from ", least, " to 2^53, or a string of digits, not ",
      described(x)
    )
  }
  x
}

# Whole numbers from 1, as integers.
as_positions <- function(x, what) {
  if (!is.numeric(x)) abort(what, " must hold numbers, not ", described(x))
  x <- as.vector(unclass(x))
  if (is.integer(x) && !anyNA(x) && min(x, 1L) == 1L) return(x)
  bad <- is.na(x) | x < 1 | x > .Machine$integer.max | x != trunc(x)
  if (any(bad)) abort(what, " must hold whole numbers that count from 1, not ", x[bad][1])
  as.integer(x)
}

as_reals <- function(x, what) {
  if (!is.numeric(x) && !is.logical(x)) abort(what, " must hold numbers, not ", described(x))
  as.double(x)
}

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(purpose, " needs the package ", package, class = "unsupported")
  }
}
