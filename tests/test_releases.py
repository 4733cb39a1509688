"""What an earlier release computed and stored. Its own code made the files in `stored/`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import read_csv

from wsmd_metric import WSMD, WSMDWarning

STORED = Path(__file__).with_name("stored") / "release-1"
PINNED = json.loads((STORED / "values.json").read_text(encoding="utf-8"))
FIRST, SECOND = zip(*PINNED["pairs"]["en"], strict=True)

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")


def name_of(case):
    options = {name: value for name, value in case["options"].items() if name != "heads"}
    return "-".join([case["preset"], *(str(one).split("/")[-1] for one in options.values())])


@pytest.mark.parametrize("case", PINNED["cases"], ids=name_of)
def test_values_and_signatures(case, small, default):
    scorer = WSMD(case["preset"], **case["options"])
    pairs = list(zip(*PINNED["pairs"][case["texts"]], strict=True))
    scores, by_head = scorer.score(*pairs), scorer.head_scores(*pairs)
    assert scores.signature == case["signature"]
    np.testing.assert_allclose(scores.similarities, case["similarities"], atol=1e-5)
    for term in ("distances", "word", "structure"):
        np.testing.assert_allclose(getattr(by_head, term), case[term], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("kind", PINNED["scorers"])
def test_saved_scorers_open_and_can_be_saved_again(kind, small, default, tmp_path):
    expected = PINNED["scorers"][kind]
    WSMD.load(STORED / kind).save(tmp_path)
    for folder in (STORED / kind, tmp_path):
        scores = WSMD(folder).score(FIRST, SECOND)
        assert scores.signature == expected["signature"]
        np.testing.assert_allclose(scores.distances, expected["distances"], atol=1e-5)
        if expected["probabilities"]:
            np.testing.assert_allclose(scores.probabilities, expected["probabilities"], atol=1e-4)


def test_a_saved_corpus_gives_its_scores(default):
    scorer = WSMD("default-1")
    corpus = scorer.load_corpus(STORED / "corpus.safetensors")
    assert tuple(item.text for item in corpus) == SECOND
    found = scorer.similarity_matrix(FIRST[:3], corpus)
    np.testing.assert_allclose(found, PINNED["corpus"], atol=1e-5)


def test_an_interrupted_job_resumes(wsmd, default, tmp_path):
    job = shutil.copytree(STORED / "job", tmp_path / "job")
    command = ["score", job / "pairs.csv", "-o", job / "scores.csv"]
    assert "add --preset default-1 to go on" in wsmd(*command).err
    assert "Resuming: 512 of 520" in wsmd(*command, "--preset", "default-1").err
    rows = read_csv(job / "scores.csv")
    assert list(rows[0])[2:] == ["wsmd_distance", "wsmd_similarity", "wsmd_note", "wsmd_signature"]
    expected = WSMD("default-1").distances(*([row[at] for row in rows] for at in list(rows[0])[:2]))
    np.testing.assert_allclose([float(row["wsmd_distance"]) for row in rows], expected, atol=1e-5)


def test_old_folders_resolve_to_default_1(default):
    assert WSMD(STORED / "plain").settings.method_version == 1
    assert WSMD(STORED / "plain").signature == WSMD("default-1").signature != default.signature


def test_a_newer_method_is_refused_by_name(default, tmp_path):
    default.save(tmp_path)
    index = json.loads((tmp_path / "wsmd.json").read_text())
    index["settings"]["method_version"] = 3
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    with pytest.raises(ValueError, match="default-3.*up to default-2"):
        WSMD(tmp_path)


def test_a_saved_corpus_searches_under_the_new_default(default):
    with pytest.warns(WSMDWarning, match="encoded again.*default-1"):
        corpus = default.load_corpus(STORED / "corpus.safetensors")
    assert default.search(FIRST[:2], corpus) == default.search(FIRST[:2], default.encode(SECOND))
    with pytest.raises(ValueError, match="another signature"):
        default.replace(structure_weight=0.2).load_corpus(STORED / "corpus.safetensors")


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
