"""The cases of the sweep, a module an area."""
