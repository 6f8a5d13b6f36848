"""What the name of a row or column says about its contents.

Each constant is a pattern for `matches`, which ignores case and reads punctuation as a space.
"""

import re
from collections.abc import Sequence

_SUFFIX = r"(?: ?(?:id|name|no|nr|num|number|code))?"

# Headings over names.
CATEGORY_IDS = (
    r"(?:ncbi )?tax(?:on|onomy)? ?id|gene ?(?:id|name|symbol)"
    r"|(?:ensembl|entrez)(?: ?gene)?(?: ?id)?|clade name|representative sequence"
)
CATEGORIES = (
    r"(?:tax(?:a|on)|z?otus?|asvs?|features?|species|genus|genera|genes?|words?|terms?|tokens?"
    rf"|alleles?|categor(?:y|ies)){_SUFFIX}|{CATEGORY_IDS}"
)
LIKELY_CATEGORIES = (
    r"(?:taxonomy|(?:consensus ?)?lineage|classification|kingdom|phylum|transcripts?|target|symbol"
    r"|mirnas?|sgrnas?|guides?|peaks?|pathways?|ko|k ?mers?|chr|chrom|chromosome|seqnames|strand)"
    + _SUFFIX
)
SAMPLES = (
    r"(?:samples?|sites?|plots?|subjects?|patients?|docs?|documents?|populations?|pop|groups?"
    rf"|litters?|replicates?|obs|observations?|years?|cell|(?:cell )?barcode){_SUFFIX}"
)
# The corner is the top left cell of a table, over the row names.
CORNERS = rf"{CATEGORIES}|{SAMPLES}|(?:rows?|index|id|name){_SUFFIX}|.+ (?:id|no)"

# Headings over numbers that are not counts of a category.
ATTRIBUTES = (
    rf"{CORNERS}|(?:age|date|time|day|week|month|dose)s?(?: (?:since|after|post|in|at) .+)?|sex"
    r"|batch|class|label|treatment|num ?otus|rep|run|lane|plate|block|visit|time ?point|level \d"
    r"|(?:gene )?length|start|end|pos|position|ph|bmi|temperature|elevation|latitude|longitude"
    r"|season|depth \w+|.+ (?:cm|mm|km|mg|kg|ml|days|years|pct|percent)"
)
NOTES = r"taxonomy|(?:consensus ?)?lineage|notes?|comments?|remarks?|description"
TOTALS = r"(?:.+ |sub|row|col)?totals?|totals? .+|sums?|mean|average"
TRIALS = r"n|(?:n |num )?trials|(?:sample |litter )?size|depth|coverage|attempts|at bats|tested"
FREQUENCIES = r"freq|frequency|frequencies|weights?|times|multiplicity"
COUNTS = r"(?:read |umi )?counts?|n|reads|abundance|value|freq|frequency|number"

# What featureCounts, Bracken, taxpasta and their kin say about a gene or taxon, beside its counts.
ANNOTATIONS = (
    rf"{CATEGORY_IDS}|(?:gene |transcript |effective ?)?length|strand|taxonomy lvl|rank|confidence"
    r"|(?:id|rank) lineage|kraken assigned reads|added reads|fraction total reads"
)
CHROMOSOME, POSITIONS = r"chr|chrom|chromosome|seqnames", r"start|end|stop|width"

# Names that show by themselves whether they are of a category or of a sample.
CATEGORY_NAMES = (
    r"(?:z?otu|asv|denovo|gene|taxon) ?\d+|ens[a-z]*[gt]\d{6,}.*|fbgn\d+|at[1-5]g\d{5}|k\d{5}"
    r"|(?:\w{3} )?mir \d.*|[0-9a-f]{32}|[acgt]{50,}"
    r"|[a-z]{3,}(?:us|a|um|es|er|is|as|io) [a-z]{3,}(?:us|is|a|ae|um|i|ens|es|ans|ile)"  # a species
)
SAMPLE_NAMES = (
    r"(?:.* )?[acgt]{12,24}(?: .*)?|.* (?:bam|sam|fastq|fq)(?: gz)?|(?:[sed]rr|gsm)\d+.*|tcga .*"
    r"|(?:sample|cell|patient|subject|doc) ?(?:\d+|[a-z])|s ?\d+"
    r"|(?:.* )?(?:ctrl|control|trt|(?:un)?treated|wt|ko|tumou?r|normal|rep|replicate) ?\d+"
)
UNASSIGNED = r"unassigned|unclassified|unknown|others?"

# Words that are common in a title, and rare in a header.
PROSE = r"counts?|table|data|matrix|of|in|the|per|by|for|from|and|with"

# Two outcomes of one trial, so that neither can be the number of trials.
OUTCOMES = (
    (r"(?:n )?success(?:es)?|pass(?:ed|es)?", r"(?:n )?fail(?:ures?|ed|s)?"),
    (r"hits?", r"miss(?:es)?"),
    (r"wins?", r"loss(?:es)?"),
    (r"heads?", r"tails?"),
    (r"yes|true", r"no|false"),
    (r"dead|died", r"alive|survived"),
    (r"ref(?: ?counts?)?", r"alt(?: ?counts?)?"),
    (r"boys|males?|men", r"girls|females?|women"),
    (r"pos|positives?|present", r"neg|negatives?|absent"),
    (r"right|correct", r"wrong"),
)


def matches(name: str, pattern: str) -> bool:
    """Whether a name fits one of the patterns above.

    >>> matches("#OTU ID", CATEGORIES), matches("Sample_ID", SAMPLES), matches("oak", CORNERS)
    (True, True, False)
    """
    return bool(re.fullmatch(pattern, _words(name)))


def most_match(names: Sequence[str], pattern: str) -> bool:
    return 2 * sum(matches(name, pattern) for name in names[:100]) > len(names[:100])


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name[:100]).strip().lower()


def is_absent(heading: str) -> bool:
    """Whether a heading is empty, or is what pandas or R puts in place of an empty one."""
    return bool(re.fullmatch(r"|Unnamed: [\d.]+|\.\.\.\d+", heading))


def is_lineage(name: str) -> bool:
    """Whether a name is a taxon as QIIME spells it: g__Prevotella, or Bacteria;Firmicutes."""
    return bool(re.search(r"^(?:[a-zA-Z]|D_\d+)?__|\w;\s?\w", name))


def are_siblings(first: str, second: str) -> bool:
    """Whether two names differ only in a number, as x1 and x2 do."""
    stem = first.rstrip("0123456789")
    return stem not in ("", first, second) and stem == second.rstrip("0123456789")


def are_opposites(first: str, second: str) -> bool:
    """Whether two names are the two outcomes of a trial.

    >>> are_opposites("Alive", "dead"), are_opposites("sold", "not_sold"), are_opposites("AB", "H")
    (True, True, False)
    """
    for one, other in ((first, second), (second, first)):
        negation = rf"(?:not?|non|un|in) ?{re.escape(_words(one))}"
        if one and matches(other, negation):
            return True
        if any(matches(one, this) and matches(other, that) for this, that in OUTCOMES):
            return True
    return False
