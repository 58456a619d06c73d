"""The empty scene: its model, its light, what stirs in it, and the state of the view."""
