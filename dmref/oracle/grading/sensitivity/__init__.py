"""The sensitivity of an answer f: the sum of |theta df/dtheta| over its parameters theta.

`nudging` measures it, at the cost of one more true value for each parameter. `estimates` has its
formulas in floats, which settle nearly every grade at a small part of that cost.
"""
