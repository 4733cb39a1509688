"""One pass over a corpus, for the statistics that the settings need."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from ..options.signatures import digest
from ..plumbing.notices import progress_bar, warn
from ..text.corpus_masses import DocumentCounts, WordGraph
from .reader import Reader
from .splitting import SplitText
from .statistics import Statistics
from .whitening import Covariance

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
    """Gather the statistics, or `None` if no text has a word. Repeated texts count each time."""
    options = reader.options
    masses: DocumentCounts | WordGraph | None = None
    if options.weights in ("idf", "swf"):
        masses = DocumentCounts() if options.weights == "idf" else WordGraph()
    covariance = Covariance(reader.encoder.shape.width) if options.whitening == "corpus" else None
    checksum, texts = 0, iter(corpus)
    with progress_bar(None, "Fitting", " texts", options.progress) as bar:
        while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
            of_text = split(chunk)
            repeats = Counter(text for text in chunk if of_text[text].sentences)
            splits, times = [of_text[text] for text in repeats], list(repeats.values())
            for part, count in zip(splits, times, strict=True):
                checksum += count * int(hashlib.sha256(part.text.encode()).hexdigest(), 16)
                if masses:
                    words = [word for sentence in part.sentences for word in sentence.words.texts]
                    masses.add(words, part.sentences[0].parse, count)
            if covariance and splits:
                _add_vectors(covariance, reader, splits, times)
            bar.update(len(chunk))
    if not checksum:
        return None
    return Statistics(
        masses.table() if masses else None,
        covariance.whitening() if covariance else None,
        digest(hex(checksum)),
    )


def _add_vectors(
    covariance: Covariance, reader: Reader, splits: list[SplitText], times: list[int]
) -> None:
    sentences = [sentence for split in splits for sentence in split.sentences]
    repeats = [count for split, count in zip(splits, times, strict=True) for _ in split.sentences]
    vectors = {
        row: padded[: len(sentences[row].ids)]
        for batch in reader.encode(sentences, ())
        for row, padded in zip(batch.rows, batch.vectors.cpu().numpy(), strict=True)
    }
    texts = [sentence.text for sentence in sentences]
    covariance.add(texts, [vectors[row] for row in sorted(vectors)], repeats)
