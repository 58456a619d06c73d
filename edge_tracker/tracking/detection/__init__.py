"""Finding objects that no layer follows yet, and judging those that one does."""
