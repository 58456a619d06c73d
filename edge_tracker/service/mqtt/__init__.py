"""Everything that talks to a broker or to Home Assistant."""
