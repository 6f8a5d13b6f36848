"""Fitting one distribution or a mixture to count data."""
