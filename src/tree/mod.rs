//! Trees, and their readers.
