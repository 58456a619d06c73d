"""Cameras, streams and files in, frames out."""
