"""One pass over a corpus, for the statistics that the settings need."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from ..notices import progress_bar, warn
from ..sentence.corpus_masses import DocumentCounts, WordGraph
from ..sentence.sentence import SplitText
from ..sentence.statistics import Statistics
from ..sentence.whitening import Covariance
from ..settings import digest
from .reader import Reader

_TEXTS_AT_ONCE = 256
_SMALL_CORPUS = 100


def warn_if_small(texts: int) -> None:
    if 0 < texts < _SMALL_CORPUS:
        warn(
            f"Corpus statistics come from only {texts} texts, and change with them. For steady "
            "scores, call fit on a larger corpus first."
        )


def fit_statistics(
    reader: Reader,
    corpus: Iterable[str],
    split: Callable[[Sequence[str]], dict[str, SplitText]],
) -> Statistics | None:
    """`None` if no text has a word. Repeated texts count each time."""
    settings = reader.settings
    masses: DocumentCounts | WordGraph | None = None
    if settings.weights in ("idf", "swf"):
        masses = DocumentCounts() if settings.weights == "idf" else WordGraph()
    covariance = Covariance(reader.encoder.shape.width) if settings.whitening == "corpus" else None
    checksum, texts = 0, iter(corpus)
    with progress_bar(None, "Fitting", " texts", settings.progress) as bar:
        while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
            of_text = split(chunk)
            repeats = Counter(text for text in chunk if of_text[text].words.texts)
            splits, times = [of_text[text] for text in repeats], list(repeats.values())
            for one, count in zip(splits, times, strict=True):
                checksum += count * int(hashlib.sha256(one.text.encode()).hexdigest(), 16)
                if masses:
                    masses.add(one.words.texts, one.parse, count)
            if covariance and splits:
                encodings = dict(reader.encode(splits, ()))
                vectors = [encodings[position].vectors for position in range(len(splits))]
                covariance.add([one.text for one in splits], vectors, times)
            bar.update(len(chunk))
    if not checksum:
        return None
    return Statistics(
        masses.table() if masses else None,
        covariance.whitening() if covariance else None,
        digest(hex(checksum)),
    )
