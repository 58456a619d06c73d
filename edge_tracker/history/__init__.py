"""The journal in the state folder, and the CSV and the report that are read from it."""
