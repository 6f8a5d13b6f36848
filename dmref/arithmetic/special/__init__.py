"""Factorials, harmonic sums and series, as `Real`s and in floats and Decimals."""
