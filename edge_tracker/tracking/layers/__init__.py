"""Layers, and how each is moved onto a new frame."""
