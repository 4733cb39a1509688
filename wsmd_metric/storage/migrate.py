"""Turns what an earlier release stored into today's plain values.

No other module knows of earlier releases. What they stored opens whole, and today's method scores.
`docs/reference.md` says what becomes of each format.
"""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..encoding.splitting import sentence_key
from ..models.encoder import Encoder
from ..models.fingerprint import weights_digest
from ..models.tokens import NO_LIMIT
from ..options.signatures import digest, parts_of
from ..scoring.recipe import present_fingerprint
from ..scoring.settings import OPTIONS_BY_FUSION
from ..text.normal_form import normalised

Header = dict[str, Any]  # with `format`, `format_version` and `signature`


class TermMap(NamedTuple):
    """An earlier method's logarithmic term, as `slope * today's + shift`."""

    slope: float
    shift: float


# By the earlier version of the default: the maps of its word term and of its structure terms.
# `python -m benchmarks.migration fit` prints them.
TERM_MAPS = {
    1: (TermMap(0.771, -1.026), TermMap(0.947, -0.271)),
    2: (TermMap(0.864, -1.168), TermMap(0.994, -0.025)),
    3: (TermMap(0.981, -0.055), TermMap(0.996, -0.012)),
    4: (TermMap(1.000, 0.000), TermMap(1.000, 0.000)),
}

_FIRST_SENTENCE_WEIGHT = 0.5  # part of the first method, and no choice of its user's
_FIRST_ARRAYS = ("mass", "vectors", "centre", "structure", "moments", "subtrees", "in_subtrees")
_FIRST_JOB_COLUMNS = 4  # distance, similarity, probability and troubles
_ORDER_IN_TRANSFORMERS_4 = (
    "word_embeddings", "position_embeddings", "token_type_embeddings", "LayerNorm",
)  # fmt: skip
_TEXTS_TRIED = 100


# Any format


def has_checksum(header: Header) -> bool:
    """Tell whether a scorer, a corpus or a job carries checksums, which its first format lacks."""
    return header["format_version"] > 1


def is_of_earlier_method(signature: str) -> bool:
    """Tell whether a signature names a version of its method that no longer runs."""
    stored, present = _versions(signature)
    return stored < present


def is_outdated(header: Header, signature: str) -> bool:
    """Tell whether a corpus or a job has numbers that today's scorer has to make anew.

    The first release also signed other fingerprints, and other defaults of the paper's presets.
    """
    stored = header["signature"]
    return stored != signature and (header["format_version"] == 1 or is_of_earlier_method(stored))


def refuse_later_method(signature: str, where: object) -> None:
    stored, present = _versions(signature)
    if stored > present:
        raise ValueError(
            f"{where} was saved under version {stored} of its method, and this release of "
            f"wsmd-metric has version {present}. Upgrade the package."
        )


def _versions(signature: str) -> tuple[int, int]:
    """Return the version that a signature names, and today's of that method; 0 for no signature."""
    parts = parts_of(signature)
    if not parts.get("wsmd", "").isdigit() or parts.get("fusion") not in OPTIONS_BY_FUSION:
        return 0, 0
    return int(parts["wsmd"]), OPTIONS_BY_FUSION[parts["fusion"]].version


# Scorers


def scorer_index(index: Header) -> Header:
    """Return a scorer's index with today's preset, options and calibration."""
    settings, version = dict(index["settings"]), _versions(index["signature"])[0]
    calibration, is_default = index["calibration"], settings["fusion"] == "matched"
    if is_default and version == 1 and settings["sentence_weight"] == _FIRST_SENTENCE_WEIGHT:
        del settings["sentence_weight"]
    if is_default and calibration and version in TERM_MAPS:
        calibration = carried_calibration(calibration, *TERM_MAPS[version])
    preset = re.sub(r"-\d$", "", index["preset"])  # as in default-2
    return index | {"preset": preset, "settings": settings, "calibration": calibration}


def carried_calibration(
    calibration: dict[str, Any], word: TermMap, structure: TermMap
) -> dict[str, Any]:
    """Rewrite a logistic model on an earlier method's terms as one on today's.

    A calibration holds no labelled pairs, so it cannot be fitted again.
    """
    coefficients = np.array(calibration["coefficients"])
    slopes, shifts = np.array([word, *[structure] * (len(coefficients) - 1)]).T
    return calibration | {
        "coefficients": (coefficients * slopes).tolist(),
        "intercept": float(calibration["intercept"] + coefficients @ shifts),
    }


def fingerprinting_of(index: Header) -> Callable[[Encoder], set[str]]:
    """Return the function that gives what a scorer's index may have as its model's fingerprint."""
    return _first_fingerprints if index["format_version"] == 1 else present_fingerprint


def _first_fingerprints(encoder: Encoder) -> set[str]:
    """These left out the config, and followed the installed transformers' order of weights."""
    model = encoder.model
    of_weights = weights_digest(model), weights_digest(model, _ORDER_IN_TRANSFORMERS_4)
    return {digest(weights, encoder.outline) for weights in of_weights}


# Corpora


def corpus_entries(index: Header) -> list[dict[str, Any]]:
    """Return a corpus's entries, each with the shapes of its arrays by name, and its prompt."""
    entries = [{"prompt": None} | entry for entry in index["texts"]]
    for entry in entries if index["format_version"] == 1 else ():
        entry["shapes"] = dict(zip(_FIRST_ARRAYS, entry["shapes"], strict=True))
    return entries


def is_sound_record(arrays: dict[str, np.ndarray]) -> bool:
    """The first format has no checksum, but its masses, vectors and their mean check each other."""
    if "centre" not in arrays or not len(mass := arrays["mass"]):
        return True
    agrees = np.allclose(mass @ arrays["vectors"], arrays["centre"], atol=1e-3)
    return agrees and math.isclose(mass.sum(), 1, abs_tol=1e-6)


def prompts_of(
    header: Header, entries: list[dict[str, Any]], encoder: Encoder, candidates: Sequence[str]
) -> list[str]:
    """Return each entry's prompt. Before format 3 none was stored, but the keys depend on it.

    Raises:
        ValueError: It is none of the candidates.
    """
    unnamed = [entry for entry in entries if entry["prompt"] is None][:_TEXTS_TRIED]
    sentences = [sentence for entry in unnamed for sentence in _keyed_sentences(entry)]
    limit = int(parts_of(header["signature"]).get("max_tokens", NO_LIMIT))
    for prompt in candidates:
        tokenized = encoder.tokenize([text for _, text, _ in sentences], limit, prompt)
        both = zip(sentences, tokenized, strict=True)
        if all(key == sentence_key(tokens.ids, words) for (key, _, words), tokens in both):
            return [prompt if entry["prompt"] is None else entry["prompt"] for entry in entries]
    raise ValueError(
        "This corpus has an earlier method's numbers, so its texts must be encoded again. It was "
        "made with another model, or with a prompt that it does not name: open it with that "
        "model, and pass any prompt as load_corpus(path, prompt=...)."
    )


def _keyed_sentences(entry: dict[str, Any]) -> list[Any]:
    """Return the key, the text and the words of each piece that the encoder read."""
    if "sentences" in entry:
        return entry["sentences"]
    return [(entry["key"], normalised(entry["text"]).text, entry["words"])] if entry["key"] else []


# Jobs


def job_scores(header: Header, scores: Path) -> np.ndarray | None:
    """Return a job's rows if they have to be written anew, with NaN where one is not scored."""
    if has_checksum(header):
        return None
    rows = np.fromfile(scores, "<f8").reshape(-1, _FIRST_JOB_COLUMNS)
    # Damage shows as zeros, since no row has both distance 0 and similarity 0.
    return np.where(rows[:, :2].any(axis=1, keepdims=True), rows, np.nan)
