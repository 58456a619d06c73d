"""People tracks, occupancy and counts from one camera."""
