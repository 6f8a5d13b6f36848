"""How much a file may hold. Past a limit the refusal comes before the memory is spent."""

MAX_BYTES = 500_000_000  # after decompression
MAX_SAMPLES = 10_000_000
MAX_CATEGORIES = 10_000_000
MAX_COUNT = 10**18
SAFE_DIGITS = 18  # a count with no more digits than this is within the limit
MAX_WRITTEN_CELLS = 100_000_000
