"""Holding the counter against a person's own count of a recording."""
