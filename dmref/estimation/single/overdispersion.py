"""The likelihood-ratio test of the multinomial against the Dirichlet-multinomial.

The multinomial is rho = 0, at the edge of the values that rho can take. In about half of all
large multinomial samples the maximum is on that edge, and the statistic is exactly 0. In the
other half it is chi-squared with one degree of freedom (Self and Liang 1987). So the p-value is
half of the usual one: P(Z > sqrt(statistic)) for a standard normal Z.
"""

from typing import NamedTuple

from dmref.arithmetic import Real
from dmref.arithmetic.special.normal import normal_tail


class OverdispersionTest(NamedTuple):
    statistic: Real  # twice the gain in log-likelihood over the multinomial
    p_value: Real  # the digits are those of the large-sample formula


def likelihood_ratio_test(statistic: Real) -> OverdispersionTest:
    """The test, from its statistic.

    >>> f"{likelihood_ratio_test(Real('2.706')).p_value:.3f}", likelihood_ratio_test(Real(0))
    ('0.050', OverdispersionTest(statistic=Real(0), p_value=Real(1)))
    """
    return OverdispersionTest(statistic, normal_tail(statistic.sqrt()) if statistic else Real(1))
