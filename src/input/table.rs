//! Rows of delimited text.
