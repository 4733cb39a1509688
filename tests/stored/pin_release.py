"""Stores what a release computes and saves, for `tests/test_releases.py` to check later ones by.

Run it with the release's own code on the path:

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python tests/stored/pin_release.py COMMIT VERSION FOLDER

`VERSION` is that of the default method in the release.
"""

import csv
import itertools
import json
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np

import wsmd_metric
from wsmd_metric import WSMD
from wsmd_metric.files.pairs import open_pairs
from wsmd_metric.jobs import chunks, job

SMALL = {"model": "sentence-transformers/all-MiniLM-L6-v2"}
TWO_HEADS = SMALL | {"heads": "2.3,4.1"}
FIRST_RELEASE = json.loads(
    Path(__file__).with_name("release-1").joinpath("values.json").read_text()
)
DOCUMENTS = [
    [
        "The council closed the old bridge on Monday. Engineers had found cracks in two pillars. "
        "Drivers must now use the tunnel. Repairs will take eight months.",
        "After engineers found cracks, the council closed the bridge. Repairs will take six "
        "months, and drivers must use the tunnel. A ferry will run at weekends.",
    ],
    [
        "## Steps\n\n1. **Mix** the flour with 250 ml of milk.\n2. Rest the dough.\n3. Bake it.",
        "Mix the flour with 250 liters of milk, let the dough rest, and bake it.",
    ],
    ["The lamp is on. The lamp is on. The door is shut.", "The door is open. The lamp is on."],
    ["1. Yes\n2. No", "1. No\n2. Yes"],
    ["<think>It may be Rome.</think> The capital is PARIS, FRANCE.", "Paris"],
    ["The dose is 2.50 mg, or –40 in all, and we did n't stop.", "The dose is 2.5 mg for 12,500."],
    ["The road runs on and on, past " + "a farm, a mill, a lake, " * 30 + "to Ghent.", "A road."],
]
PAIRS = FIRST_RELEASE["pairs"] | {"documents": DOCUMENTS}
VARIED_OPTIONS = [
    {"structure_weight": 0},
    {"structure_weight": 0.9},
    {"embedding_layer": 2},
    {"weights": "uniform"},
    {"weights": "idf"},
    {"weights": "norm"},
    {"cost": "euclidean"},
    {"whitening": "none"},
    {"whitening": "corpus"},
    {"words": "first-token"},
    {"attention": "raw"},
    {"sentence_weight": 0},
    {"drop_stop_words": True},
    {"prompt": "query: "},
    {"max_tokens": 8},
]


def listed(values):
    return None if values is None else np.round(values, 8).tolist()


def cases():
    for preset in ("default", "strict"):
        for texts in ("en", "documents"):
            yield preset, {}, texts
        for lang in ("de", "zh"):
            yield preset, {"lang": lang}, lang
    yield "default", {"lang": "es-MX"}, "documents"
    yield "default", SMALL, "en"  # its heads come from the probe
    for options in VARIED_OPTIONS:
        yield "default", TWO_HEADS | options, "documents"
    for preset in ("paper-wmd", "paper-wrd", "paper-smd"):
        yield preset, TWO_HEADS, "en"


def pinned_case(preset, options, texts, version):
    scorer, sides = WSMD(preset, **options), list(zip(*PAIRS[texts], strict=True))
    scores, by_head = scorer.score(*sides), scorer.head_scores(*sides)
    measures = ("similarities", "precisions", "recalls", "contradictions")
    return {
        "preset": preset if preset.startswith("paper") else f"{preset}-{version}",
        "options": options,
        "texts": texts,
        "signature": scores.signature,
        **{name: listed(getattr(scores, name)) for name in measures},
        **{name: listed(getattr(by_head, name)) for name in ("distances", "word", "structure")},
    }


def scorers():
    first, second, labels = (column[:60] for column in wsmd_metric.paws_sample())
    yield "plain", WSMD()
    yield "strict", WSMD("strict")
    yield "fitted", WSMD(**SMALL, weights="idf").fit(first[:12] + second[:12])
    yield "tuned", wsmd_metric.tune(first, second, labels, scorer=WSMD(**SMALL), top=3).scorer
    tuning = wsmd_metric.tune(first, second, labels, select="keep", calibrate=True)
    yield "calibrated", tuning.scorer


def pickle_a_fitted_scorer(folder):
    """With the distances that it gives."""
    first, second = zip(*PAIRS["en"], strict=True)
    scorer = WSMD(**TWO_HEADS, weights="idf").fit(first + second)
    both = scorer, scorer.distances(first, second).tolist()
    (folder / "fitted.pickle").write_bytes(pickle.dumps(both))


def interrupt_a_job(folder):
    """Its first chunk is scored, and the rest is not."""
    folder.mkdir()
    people = ["mayor", "clerk", "keeper", "baker"]
    rows = [
        [f"The {one} paid the {other}.", f"The {other} paid the {one}."]
        for one, other in itertools.permutations(people, 2)
    ]
    with (folder / "pairs.csv").open("w", newline="") as file:
        body = itertools.islice(itertools.cycle(rows), 520)
        csv.writer(file, lineterminator="\n").writerows([["prediction", "reference"], *body])

    def first_chunk_only(*arguments):
        yield next(chunks.run_here(*arguments))
        raise KeyboardInterrupt

    try:
        with (
            open_pairs(folder / "pairs.csv") as pairs,
            job.work_folder(folder / "scores.csv", False) as work,
            job.run_job(pairs, WSMD(), work, print, first_chunk_only),
        ):
            pass
    except KeyboardInterrupt:
        (folder / "scores.csv.partial" / "lock").unlink(missing_ok=True)


def main(commit, version, folder):
    folder.mkdir()
    first, second = zip(*PAIRS["en"], strict=True)
    pinned = {"commit": commit, "pairs": PAIRS, "scorers": {}}
    pinned["cases"] = [pinned_case(*case, version) for case in cases()]
    for kind, scorer in scorers():
        scorer.save(folder / kind)
        scores = scorer.score(first, second)
        pinned["scorers"][kind] = {
            "signature": scores.signature,
            "distances": listed(scores.distances),
            "probabilities": listed(scores.probabilities),
        }
        if kind in ("plain", "strict"):
            (folder / f"{kind}.pickle").write_bytes(pickle.dumps(scorer))
    pickle_a_fitted_scorer(folder)
    corpus = WSMD().encode(second)
    corpus.save(folder / "corpus.safetensors")
    pinned["corpus"] = listed(WSMD().similarity_matrix(first[:3], corpus))
    interrupt_a_job(folder / "job")
    (folder / "values.json").write_text(json.dumps(pinned, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
