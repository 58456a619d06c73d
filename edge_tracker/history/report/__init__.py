"""The report: one HTML file, with no script and nothing from the internet."""

from edge_tracker.history.report.page import report_html

__all__ = ["report_html"]
