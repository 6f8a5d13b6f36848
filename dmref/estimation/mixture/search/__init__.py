"""The search among local optima, in floats."""
