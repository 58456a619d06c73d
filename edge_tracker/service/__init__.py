"""Everything around the tracker that touches a clock, a file or the network."""
