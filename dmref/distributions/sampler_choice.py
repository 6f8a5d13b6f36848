"""The choice between the exact sampler and the one that is quick at large n."""

from dmref.distributions.sampling.stream import Stream
from dmref.distributions.sampling.two_stage import draw_two_stage
from dmref.distributions.urn import PolyaUrn
from dmref.errors import InvalidValueError, quote

METHODS = ("auto", "urn", "two-stage")
EXACT_UP_TO = 10_000
STEPS_PER_CATEGORY = 200  # a category of the two-stage sampler costs about so many balls


def is_exact(method: str, n: int, categories: int) -> bool:
    """Whether to draw ball by ball: always for a modest n, and wherever that is cheaper."""
    if method not in METHODS:
        raise InvalidValueError(f"method must be one of {', '.join(METHODS)}, not {quote(method)}")
    if method == "auto":
        return n <= max(EXACT_UP_TO, STEPS_PER_CATEGORY * categories)
    return method == "urn"


def steps(method: str, n: int, categories: int) -> int:
    """The cost of one count vector, in balls."""
    return n + categories if is_exact(method, n, categories) else STEPS_PER_CATEGORY * categories


def draw_counts(urn: PolyaUrn, n: int, method: str, stream: Stream) -> tuple[int, ...]:
    """One Dirichlet-multinomial count vector."""
    if is_exact(method, n, len(urn.alpha)):
        return urn.counts(n, stream)
    return draw_two_stage(urn.alpha, n, stream)
