"""Pictures of what the tracker sees and counts. Nothing here runs unless someone asks for a picture."""

from edge_tracker.drawing.layout import draw_layout
from edge_tracker.drawing.renderer import Renderer

__all__ = ["Renderer", "draw_layout"]
