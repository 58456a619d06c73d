"""Everything around the tracker that touches a clock, a file or the network."""

from edge_tracker.installed import Installed

INSTALLED_CONFIG = Installed().config
