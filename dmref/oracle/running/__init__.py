"""One run of a check: its setup, the asking, and the way from outcomes to a report."""
