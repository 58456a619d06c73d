"""The set-up page. Only `edge-tracker setup` loads it."""
