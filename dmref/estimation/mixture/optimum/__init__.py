"""From the search's floats to the digits of the optimum."""
