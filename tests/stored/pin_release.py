"""Stores what a release computes and saves, for `tests/storage/` to check later ones by.

Run it with the release's own code on the path:

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python tests/stored/pin_release.py COMMIT FOLDER
"""

import contextlib
import csv
import itertools
import json
import string
import sys
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import torch
import transformers
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer

import wsmd_metric
from wsmd_metric import WSMD, Judge
from wsmd_metric.cli import main as command
from wsmd_metric.jobs import chunks, grounding_job
from wsmd_metric.sentence_transformers import WSMDLoss, WSMDModel

SMALL = {"model": "sentence-transformers/all-MiniLM-L6-v2"}
SMALL_CLASSIFIER = {"entailment_model": "cross-encoder/nli-deberta-v3-xsmall"}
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
FIRST, SECOND = zip(*PAIRS["en"], strict=True)
VARIED_OPTIONS = [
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
    yield "default", SMALL | {"structure_weight": 0}, "documents"
    for options in VARIED_OPTIONS:
        yield "default", TWO_HEADS | options, "documents"
    for preset in ("paper-wmd", "paper-wrd", "paper-smd"):
        yield preset, TWO_HEADS, "en"
    yield "paper-synwmd", TWO_HEADS | {"cost": "swd"}, "en"
    yield "default", TWO_HEADS | {"fusion": "sum"}, "documents"
    for texts in ("en", "documents"):
        yield "grounding", {}, texts
        yield "grounding", SMALL_CLASSIFIER, texts


def pinned_case(preset, options, texts):
    scorer, sides = WSMD(preset, **options), list(zip(*PAIRS[texts], strict=True))
    scores = scorer.score(*sides)
    measures = ("similarities", "precisions", "recalls", "contradictions")
    case = {"preset": preset, "options": options, "texts": texts, "signature": scores.signature}
    case |= {name: listed(getattr(scores, name)) for name in measures}
    if preset == "grounding":
        return case
    by_head = scorer.head_scores(*sides)
    return case | {
        name: listed(getattr(by_head, name)) for name in ("distances", "word", "structure")
    }


def things_to_save():
    """Yield each folder's name, and the scorer or the tuning to save there."""
    first, second, labels = (column[:60] for column in wsmd_metric.paws_sample())
    corpus = first[:12] + second[:12]
    yield "plain", WSMD()
    yield "strict", WSMD("strict")
    yield "grounding", WSMD("grounding", **SMALL_CLASSIFIER)
    yield "fitted", WSMD(**SMALL, weights="idf").fit(corpus)
    yield "fitted-swf", WSMD(**TWO_HEADS, weights="swf", cost="swd").fit(corpus)
    for preset in ("paper-wmd", "paper-wrd", "paper-synwmd"):
        yield preset, WSMD(preset, **TWO_HEADS, whitening="none").fit(corpus)
    yield "paper-smd", WSMD("paper-smd", **TWO_HEADS)
    yield "tuned", wsmd_metric.tune(first, second, labels, scorer=WSMD(**SMALL), top=3)
    yield "calibrated", wsmd_metric.calibrate(first, second, labels)


def trained_model(scratch):
    """It is tiny and random, since a real one is too large to keep in the repository."""
    letters = [*string.ascii_lowercase, *string.digits]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    tokens += [f"##{letter}" for letter in letters]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(scratch)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tokens), intermediate_size=16, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(scratch)
    model = SentenceTransformer(scratch)
    WSMDLoss(model, heads=[(0, 1), (1, 0)]).similarities(FIRST, SECOND).sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.01).step()
    return WSMDModel(model)


def run(*arguments):
    arguments = ["wsmd", *map(str, arguments)]
    with mock.patch.object(sys, "argv", arguments), contextlib.suppress(SystemExit):
        command()


def write_pairs(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([["prediction", "reference"], *rows])
    return path


def interrupt_a_job(folder, *flags):
    """Its first chunk is scored, and the rest is not."""
    folder.mkdir()
    people = ["mayor", "clerk", "keeper", "baker"]
    rows = [
        [f"The {one} paid the {other}.", f"The {other} paid the {one}."]
        for one, other in itertools.permutations(people, 2)
    ]
    pairs = write_pairs(folder / "pairs.csv", itertools.islice(itertools.cycle(rows), 520))
    calls = iter([chunks.score_chunk, mock.Mock(side_effect=KeyboardInterrupt)])
    with mock.patch.object(chunks, "score_chunk", lambda *given: next(calls)(*given)):
        run("score", pairs, "-o", folder / "scores.csv", *flags)
    (folder / "scores.csv.partial" / "lock").unlink(missing_ok=True)


def interrupt_a_grounding_job(folder, scorer):
    """It also has the claims of its first chunk."""
    folder.mkdir()
    rows = [[f"The hall has {seats} seats.", "The hall has 12 seats."] for seats in range(2, 22)]
    pairs = write_pairs(folder / "pairs.csv", rows)
    calls = iter([grounding_job.as_ledger_rows, mock.Mock(side_effect=KeyboardInterrupt)])
    with mock.patch.object(grounding_job, "as_ledger_rows", lambda *given: next(calls)(*given)):
        run("ground", pairs, "-o", folder / "claims.jsonl", "--preset", scorer)
    (folder / "claims.jsonl.partial" / "lock").unlink(missing_ok=True)


def save_judge(folder):
    """Return what the saved judge gives."""
    first, second, labels = (column[:40] for column in wsmd_metric.paws_sample())
    judge = Judge().fit(first, labels, references=second, max_error=0.45)
    judge.save(folder)
    return listed([one.probability for one in judge.check(FIRST[:6], references=SECOND[:6])])


def save_scorers(folder, scratch):
    """Return what each saved scorer gives."""
    for kind, thing in [*things_to_save(), ("trained", trained_model(scratch))]:
        thing.save(folder / kind)
        scores = WSMD(folder / kind).score(FIRST, SECOND)
        found = {name: listed(getattr(scores, name)) for name in ("distances", "probabilities")}
        yield kind, {"signature": scores.signature, **found}
    (folder / "trained" / "README.md").unlink()
    for figure in (folder / "tuned").glob("*.png"):
        figure.unlink()


def main(commit, folder, scratch):
    folder.mkdir()
    constants.HF_ASSETS_CACHE = scratch
    pinned = {"commit": commit, "pairs": PAIRS, "cases": [pinned_case(*case) for case in cases()]}
    next(Path(scratch).rglob("heads-*.json")).replace(folder / "heads.json")
    pinned["scorers"] = dict(save_scorers(folder, scratch))
    pinned["judge"] = save_judge(folder / "judge")

    corpus = WSMD().encode(SECOND)
    corpus.save(folder / "corpus.safetensors")
    pinned["corpus"] = listed(WSMD().similarity_matrix(FIRST[:3], corpus))
    WSMD().encode(SECOND[:2], prompt="passage: ").save(folder / "corpus-with-prompt.safetensors")
    WSMD(folder / "paper-wmd").encode(SECOND[:2]).save(folder / "corpus-paper.safetensors")

    interrupt_a_job(folder / "job")
    interrupt_a_job(folder / "job-paper", "--preset", folder / "paper-smd")
    interrupt_a_grounding_job(folder / "job-grounding", folder / "grounding")
    pairs = write_pairs(Path(scratch, "pairs.csv"), PAIRS["en"])
    run("score", pairs, "-o", folder / "baseline.csv")
    WSMD("strict").explain("Ann paid Tom.", "Tom paid Ann.").save(folder / "explanation.json")
    WSMD(folder / "grounding").explain(*DOCUMENTS[0]).save(folder / "grounding.json")
    (folder / "values.json").write_text(json.dumps(pinned, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch_folder:
        main(sys.argv[1], Path(sys.argv[2]), scratch_folder)
