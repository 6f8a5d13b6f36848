"""The oracle: it judges an implementation against the true values. Start at `checking.py`."""
