"""Compiled loops, built from cython_src/. They check nothing: their callers in `tracking` do."""
