"""From the search's floats to the digits of the optimum.

Under `ml` and `map`, `newton` goes to a maximum of the `objective`, with the Hessian in `curvature`
and `cholesky`; `proof` proves it, and `maximum` gives its digits. Otherwise `estimate` says how
many digits are likely to be right. `mixture.finish` calls them in turn.
"""
