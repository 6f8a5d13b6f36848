"""What the name of a row or column says about its contents."""

import re

_SUFFIX = r"(?: ?(?:id|name|no|nr|num|number|code))?"

CATEGORIES = (
    r"(?:tax(?:a|on)|z?otus?|asvs?|features?|species|genus|genera|genes?|words?|terms?|tokens?"
    rf"|alleles?|categor(?:y|ies)){_SUFFIX}"
)
SAMPLES = (
    r"(?:samples?|sites?|plots?|subjects?|patients?|docs?|documents?|populations?|pop|groups?"
    rf"|litters?|replicates?|rows?|obs|observations?|index|years?|id|name|unnamed 0){_SUFFIX}"
    r"|.+ (?:id|no)"
)
CORNERS = f"{CATEGORIES}|{SAMPLES}"
ATTRIBUTES = (
    rf"{CORNERS}|age|sex|date|time|day|week|month|dose|batch|class|label|treatment|num ?otus"
)
NOTES = r"taxonomy|(?:consensus ?)?lineage|notes?|comments?|remarks?|description"
TOTALS = r"(?:.+ |sub|row|col)?totals?|totals? .+|sums?|mean|average"
TRIALS = r"n|trials|size|depth"
FREQUENCIES = r"freq|frequency|frequencies|weights?|times|multiplicity"
NUMBERED_TAXA = r"(?:z?otu|asv) ?\d+"


def says(name: str, meaning: str) -> bool:
    """Whether a name is one of those above, whatever its case and punctuation.

    >>> says("#OTU ID", CATEGORIES), says("Sample_ID", SAMPLES), says("oak", CORNERS)
    (True, True, False)
    """
    return bool(re.fullmatch(meaning, re.sub(r"[\W_]+", " ", name[:100]).strip().lower()))


def are_siblings(first: str, second: str) -> bool:
    """Whether two names differ only in a number, as x1 and x2 do."""
    stem = first.rstrip("0123456789")
    return stem not in ("", first, second) and stem == second.rstrip("0123456789")
