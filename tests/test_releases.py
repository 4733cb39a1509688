"""What an earlier release computed and stored. Its own code made the files in `stored/`."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import is_large, read_csv

from wsmd_metric import WSMD, WSMDWarning

FOLDERS = {release: Path(__file__).with_name("stored") / f"release-{release}" for release in (1, 2)}
PINNED = {
    release: json.loads((folder / "values.json").read_text(encoding="utf-8"))
    for release, folder in FOLDERS.items()
}
STORED = FOLDERS[1]
FIRST, SECOND = zip(*PINNED[1]["pairs"]["en"], strict=True)

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
each_release = pytest.mark.parametrize("release", PINNED)


def as_parameter(release, case):
    options = {name: value for name, value in case["options"].items() if name != "heads"}
    values = (str(value).split("/")[-1] for value in options.values())
    name = "-".join([str(release), case["preset"], case["texts"], *values])
    needs_parser = options.get("weights") == "swf" or options.get("cost") == "swd"
    marks = [pytest.mark.full] if needs_parser or is_large(case["signature"]) else []
    return pytest.param(release, case, id=name, marks=marks)


@pytest.mark.parametrize(
    ("release", "case"),
    [as_parameter(release, case) for release in PINNED for case in PINNED[release]["cases"]],
)
def test_values_and_signatures(release, case, small, default, strict):
    scorer = WSMD(case["preset"], **case["options"])
    pairs = list(zip(*PINNED[release]["pairs"][case["texts"]], strict=True))
    scores, by_head = scorer.score(*pairs), scorer.head_scores(*pairs)
    assert scores.signature == case["signature"]
    for measure in ("similarities", "precisions", "recalls", "contradictions"):
        if case.get(measure):
            np.testing.assert_allclose(getattr(scores, measure), case[measure], atol=1e-5)
    for term in ("distances", "word", "structure"):
        np.testing.assert_allclose(getattr(by_head, term), case[term], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize(
    ("release", "kind"),
    [(release, kind) for release in PINNED for kind in PINNED[release]["scorers"]],
)
def test_saved_scorers_open_and_can_be_saved_again(release, kind, small, strict, tmp_path):
    expected, saved = PINNED[release]["scorers"][kind], FOLDERS[release] / kind
    WSMD.load(saved).save(tmp_path)
    for folder in (saved, tmp_path):
        scores = WSMD(folder).score(FIRST, SECOND)
        assert scores.signature == expected["signature"]
        np.testing.assert_allclose(scores.distances, expected["distances"], atol=1e-5)
        if expected["probabilities"]:
            np.testing.assert_allclose(scores.probabilities, expected["probabilities"], atol=1e-4)


@pytest.mark.parametrize(("release", "kind"), [(1, "plain"), (2, "plain"), (2, "strict")])
def test_a_pickled_scorer_keeps_its_own_version(release, kind, strict):
    scores = pickle.loads((FOLDERS[release] / f"{kind}.pickle").read_bytes()).score(FIRST, SECOND)
    expected = PINNED[release]["scorers"][kind]
    assert scores.signature == expected["signature"]
    np.testing.assert_allclose(scores.distances, expected["distances"], atol=1e-5)


@each_release
def test_a_pickled_scorer_keeps_what_it_was_fitted_on(release, small):
    """The classes of its statistics have moved since."""
    scorer, expected = pickle.loads((FOLDERS[release] / "fitted.pickle").read_bytes())
    np.testing.assert_allclose(scorer.distances(FIRST, SECOND), expected, atol=1e-5)


@each_release
def test_a_saved_corpus_gives_its_scores(release, default):
    scorer = WSMD(f"default-{release}")
    corpus = scorer.load_corpus(FOLDERS[release] / "corpus.safetensors")
    assert tuple(item.text for item in corpus) == SECOND
    found = scorer.similarity_matrix(FIRST[:3], corpus)
    np.testing.assert_allclose(found, PINNED[release]["corpus"], atol=1e-5)


@each_release
def test_an_interrupted_job_resumes(release, wsmd, default, tmp_path):
    job, preset = shutil.copytree(FOLDERS[release] / "job", tmp_path / "job"), f"default-{release}"
    command = ["score", job / "pairs.csv", "-o", job / "scores.csv"]
    assert f"add --preset {preset} to go on" in wsmd(*command).err
    assert "Resuming: 512 of 520" in wsmd(*command, "--preset", preset).err
    rows = read_csv(job / "scores.csv")
    assert list(rows[0])[2:6] == ["wsmd_distance", "wsmd_similarity", "wsmd_note", "wsmd_signature"]
    expected = WSMD(preset).distances(*([row[at] for row in rows] for at in list(rows[0])[:2]))
    np.testing.assert_allclose([float(row["wsmd_distance"]) for row in rows], expected, atol=1e-5)


@each_release
def test_old_folders_resolve_to_their_own_preset(release, default):
    scorer = WSMD(FOLDERS[release] / "plain")
    assert scorer.signature == WSMD(f"default-{release}").signature != default.signature


def test_a_newer_method_is_refused_by_name(default, tmp_path):
    default.save(tmp_path)
    index = json.loads((tmp_path / "wsmd.json").read_text())
    index["settings"]["method_version"] = 4
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    with pytest.raises(ValueError, match="default-4.*up to default-3"):
        WSMD(tmp_path)


@each_release
def test_a_saved_corpus_searches_under_the_new_default(release, default):
    path = FOLDERS[release] / "corpus.safetensors"
    with pytest.warns(WSMDWarning, match=f"encoded again.*default-{release}"):
        corpus = default.load_corpus(path)
    assert default.search(FIRST[:2], corpus) == default.search(FIRST[:2], default.encode(SECOND))
    with pytest.raises(ValueError, match="another signature"):
        default.replace(structure_weight=0.2).load_corpus(path)


def test_an_old_corpus_keeps_its_prompt_or_is_refused(default, tmp_path):
    from sentence_transformers import SentenceTransformer

    from wsmd_metric.sentence_transformers import WSMDModel

    WSMD("default-1").encode(SECOND, prompt="passage: ").save(tmp_path / "corpus")
    with pytest.raises(ValueError, match="a prompt that it does not name"):
        default.load_corpus(tmp_path / "corpus")
    model = WSMDModel(
        SentenceTransformer(default.settings.model, prompts={"document": "passage: "})
    )
    corpus = model.scorer.load_corpus(tmp_path / "corpus")
    assert model.rank(FIRST[0], corpus) == model.rank(FIRST[0], SECOND)


def test_a_damaged_old_corpus_is_refused(default, tmp_path):
    content = bytearray((STORED / "corpus.safetensors").read_bytes())
    content[60_000:64_000] = bytes(4000)
    (tmp_path / "corpus").write_bytes(content)
    with pytest.raises(ValueError, match="is damaged"):
        WSMD("default-1").load_corpus(tmp_path / "corpus")
