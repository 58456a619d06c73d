"""Frames in, tracks out. Nothing here reads a clock, so a replay gives equal tracks."""
