"""One module a table of targets."""
