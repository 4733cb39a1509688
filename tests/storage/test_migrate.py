"""What earlier releases computed and stored. Their own code made the files in `stored/`."""

import json
import shutil
import warnings

import numpy as np
import pytest
from huggingface_hub import constants
from transformers import AutoModel, AutoTokenizer

from tests.support import SMALL, STORED, is_large, read_csv, write_csv
from wsmd_metric import WSMD, Judge, WSMDWarning, tune
from wsmd_metric.options.signatures import parts_of
from wsmd_metric.sentence_transformers import WSMDModel
from wsmd_metric.storage.migrate import TermMap, carried_calibration, is_of_earlier_method

FOLDERS = {release: STORED / f"release-{release}" for release in (1, 2, 3, 4, 5)}


def stored_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


PINNED = {release: stored_json(folder / "values.json") for release, folder in FOLDERS.items()}
FIRST, SECOND = zip(*PINNED[1]["pairs"]["en"], strict=True)

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
each_release = pytest.mark.parametrize("release", PINNED)


def tier_of(signature):
    return [pytest.mark.full] if "parser:" in signature or is_large(signature) else []


def pinned_cases():
    """Yield those of the methods that still run."""
    for release, pinned in PINNED.items():
        for case in pinned["cases"]:
            options = {name: value for name, value in case["options"].items() if name != "heads"}
            values = (str(value).split("/")[-1] for value in options.values())
            name = "-".join([str(release), case["preset"], case["texts"], *values])
            if not is_of_earlier_method(case["signature"]):
                yield pytest.param(release, case, id=name, marks=tier_of(case["signature"]))


def notices_of(work):
    """Return what some work gives, and the notices on an earlier method that come with it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", WSMDWarning)
        result = work()
    return result, [str(one.message) for one in caught if "earlier method" in str(one.message)]


@pytest.mark.parametrize(("release", "case"), list(pinned_cases()))
def test_values_and_signatures(release, case, small, default, strict):
    scorer = WSMD(case["preset"], **case["options"])
    pairs = list(zip(*PINNED[release]["pairs"][case["texts"]], strict=True))
    scores = scorer.score(*pairs)
    assert scores.signature == case["signature"]
    for measure in ("similarities", "precisions", "recalls", "contradictions"):
        if case.get(measure):
            np.testing.assert_allclose(getattr(scores, measure), case[measure], atol=1e-5)
    if "distances" in case:
        by_head = scorer.head_scores(*pairs)
        for term in ("distances", "word", "structure"):
            np.testing.assert_allclose(getattr(by_head, term), case[term], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize(
    ("release", "kind"),
    [
        pytest.param(release, kind, marks=tier_of(pinned["signature"]))
        for release in PINNED
        for kind, pinned in PINNED[release]["scorers"].items()
    ],
)
def test_a_scorer_opens_whole_and_can_be_saved_again(release, kind, small, strict, tmp_path):
    folder, pinned = FOLDERS[release] / kind, PINNED[release]["scorers"][kind]
    scorer, notices = notices_of(lambda: WSMD.load(folder))
    then, now = parts_of(pinned["signature"]), parts_of(scorer.signature)
    if is_of_earlier_method(pinned["signature"]):
        [notice] = notices
        assert pinned["signature"] in notice and scorer.signature in notice
        changed = {name for name in then | now if then.get(name) != now.get(name)}
        of_the_first_method = (
            {"sentence_weight", "max_tokens", "lang"} if then["wsmd"] == "1" else set()
        )
        assert changed - of_the_first_method - {"calibration"} == {"wsmd"}
        assert ("calibration" in now) == ("calibration" in then)
    else:
        assert (notices, now) == ([], then)
        np.testing.assert_allclose(scorer.distances(FIRST, SECOND), pinned["distances"], atol=1e-5)
    scorer.save(tmp_path)
    again, notices = notices_of(lambda: WSMD(tmp_path))
    assert (notices, again.signature) == ([], scorer.signature)
    assert again.distances(FIRST, SECOND) == pytest.approx(scorer.distances(FIRST, SECOND))


@each_release
def test_a_plain_scorer_opens_as_todays_default(release, default):
    assert WSMD(FOLDERS[release] / "plain").signature == default.signature


def test_a_judge_gives_its_verdicts(strict):
    verdicts = Judge.load(FOLDERS[5] / "judge").check(FIRST[:6], references=SECOND[:6])
    assert [one.probability for one in verdicts] == pytest.approx(PINNED[5]["judge"], abs=1e-4)


def test_a_scorer_of_a_retired_preset_opens(default, tmp_path):
    """The third release could save `default-2` under that name."""
    index = stored_json(FOLDERS[2] / "plain/wsmd.json") | {"preset": "default-2"}
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    assert WSMD(tmp_path).signature == default.signature


def test_a_trained_models_folder_keeps_its_heads():
    folder = FOLDERS[3] / "trained"
    assert WSMDModel.load(folder).scorer.heads == WSMD(model=folder).heads == ((0, 1), (1, 0))


def test_a_later_method_is_refused(default, tmp_path):
    default.save(tmp_path)
    index = stored_json(tmp_path / "wsmd.json")
    index["signature"] = "wsmd:99|" + index["signature"].partition("|")[2]
    (tmp_path / "wsmd.json").write_text(json.dumps(index))
    with pytest.raises(ValueError, match="version 99.*Upgrade the package"):
        WSMD(tmp_path)


def test_a_carried_calibration_gives_the_old_odds_where_the_map_is_exact():
    old = {"coefficients": [0.5, -1.0, -2.0], "intercept": -3.0, "threshold": 0.4}
    new = carried_calibration(old, TermMap(0.8, -1.0), TermMap(0.9, 0.2))
    terms = np.array([-1.5, -4.0, -6.0])
    old_terms = terms * [0.8, 0.9, 0.9] + [-1.0, 0.2, 0.2]
    odds = old_terms @ old["coefficients"] + old["intercept"]
    assert terms @ new["coefficients"] + new["intercept"] == pytest.approx(odds)
    assert new["threshold"] == 0.4


@each_release
def test_a_calibration_still_tells_pairs_apart(release, default, paws):
    scorer = WSMD(FOLDERS[release] / "calibrated")
    first, second, labels = (column[100:180] for column in paws)  # it was fitted on others
    assert np.mean((scorer.probabilities(first, second) >= scorer.threshold) == labels) > 0.75


@each_release
def test_a_corpus_searches_as_one_that_is_encoded_today(release, default, tmp_path):
    path = FOLDERS[release] / "corpus.safetensors"
    corpus, notices = notices_of(lambda: default.load_corpus(path))
    assert len(notices) == is_of_earlier_method(PINNED[release]["scorers"]["plain"]["signature"])
    assert tuple(item.text for item in corpus) == SECOND
    expected = default.similarity_matrix(FIRST[:3], SECOND)
    np.testing.assert_allclose(default.similarity_matrix(FIRST[:3], corpus), expected, atol=1e-5)
    corpus.save(tmp_path / "again")
    assert notices_of(lambda: default.load_corpus(tmp_path / "again"))[1] == []


def test_a_corpus_of_a_paper_preset_keeps_its_numbers(small):
    scorer = WSMD(FOLDERS[3] / "paper-wmd")
    corpus, notices = notices_of(
        lambda: scorer.load_corpus(FOLDERS[3] / "corpus-paper.safetensors")
    )
    expected = PINNED[3]["scorers"]["paper-wmd"]["distances"][:2]
    found = [scorer.search([FIRST[row]], corpus[row : row + 1])[0][0].distance for row in (0, 1)]
    assert found == pytest.approx(expected, abs=1e-5) and not notices


def test_a_calibrated_scorer_of_the_first_release_opens_its_corpus(small):
    scorer = WSMD.load(STORED / "scorer-1")
    corpus = scorer.load_corpus(STORED / "corpus-1.safetensors")
    expected = scorer.similarity_matrix(FIRST[:1], [item.text for item in corpus])
    np.testing.assert_allclose(scorer.similarity_matrix(FIRST[:1], corpus), expected, atol=1e-5)


def test_a_corpus_that_names_no_prompt_gets_it_from_the_model_or_the_caller(default):
    from sentence_transformers import SentenceTransformer

    path = FOLDERS[2] / "corpus-with-prompt.safetensors"
    with pytest.raises(ValueError, match=r"load_corpus\(path, prompt=...\)"):
        default.load_corpus(path)
    expected = default.search(FIRST[:1], default.encode(SECOND[:2], prompt="passage: "))
    assert default.search(FIRST[:1], default.load_corpus(path, prompt="passage: ")) == expected
    prompts = {"document": "passage: "}
    model = WSMDModel(SentenceTransformer(default.settings.model, prompts=prompts))
    assert model.rank(FIRST[0], model.scorer.load_corpus(path)) == model.rank(FIRST[0], SECOND[:2])


def test_a_corpus_now_stores_its_prompt(small, tmp_path):
    small.encode(SECOND[:1], prompt="passage: ").save(tmp_path / "corpus")
    assert small.load_corpus(tmp_path / "corpus")[0].prompt == "passage: "


def test_a_damaged_corpus_of_the_first_release_is_refused(default, tmp_path):
    content = bytearray((FOLDERS[1] / "corpus.safetensors").read_bytes())
    content[60_000:64_000] = bytes(4000)
    (tmp_path / "corpus").write_bytes(content)
    with pytest.raises(ValueError, match="is damaged"):
        default.load_corpus(tmp_path / "corpus")


@each_release
def test_a_job_resumes_or_is_set_aside(release, wsmd, default, tmp_path):
    job = shutil.copytree(FOLDERS[release] / "job", tmp_path / "job")
    stored = {path.name: path.read_bytes() for path in (job / "scores.csv.partial").iterdir()}
    run = wsmd("score", job / "pairs.csv", "-o", job / "scores.csv")
    if is_of_earlier_method(json.loads(stored["job.json"])["signature"]):
        aside = job / "scores.csv.partial.old-1"
        assert "starts again" in run.err and str(aside) in run.err
        assert {path.name: path.read_bytes() for path in aside.iterdir()} == stored
    else:
        assert "Resuming: 512 of 520" in run.err
    rows = read_csv(job / "scores.csv")
    assert list(rows[0])[2:6] == ["wsmd_distance", "wsmd_similarity", "wsmd_note", "wsmd_signature"]
    expected = default.distances(*([row[at] for row in rows] for at in list(rows[0])[:2]))
    np.testing.assert_allclose([float(row["wsmd_distance"]) for row in rows], expected, atol=1e-5)


@pytest.mark.parametrize("release", [1, 3])
def test_a_job_of_a_paper_preset_resumes(release, wsmd, tmp_path):
    job = shutil.copytree(FOLDERS[release] / "job-paper", tmp_path / "job")
    command = ["score", job / "pairs.csv", "--preset", FOLDERS[3] / "paper-smd", "-o"]
    assert "Resuming: 512 of 520" in wsmd(*command, job / "scores.csv").err
    wsmd(*command, job / "unbroken.csv")
    resumed, unbroken = (
        [float(row["wsmd_distance"]) for row in read_csv(job / name)]
        for name in ("scores.csv", "unbroken.csv")
    )
    np.testing.assert_allclose(resumed, unbroken, atol=1e-5)


def test_a_grounding_job_is_set_aside_with_its_claims(wsmd, checker, tmp_path):
    job = shutil.copytree(FOLDERS[4] / "job-grounding", tmp_path / "job")
    stored = {path.name: path.read_bytes() for path in (job / "claims.jsonl.partial").iterdir()}
    output = ["-o", job / "claims.jsonl", "--preset", FOLDERS[4] / "grounding"]
    assert "starts again" in wsmd("ground", job / "pairs.csv", *output).err
    aside = job / "claims.jsonl.partial.old-1"
    assert {path.name: path.read_bytes() for path in aside.iterdir()} == stored
    assert len((job / "claims.jsonl").read_text().splitlines()) == 20


@each_release
def test_a_baseline_is_compared_by_todays_scores(release, wsmd, default, tmp_path):
    baseline = FOLDERS[release] / "baseline.csv"
    rows = [["prediction", "reference"], *zip(FIRST, SECOND, strict=True)]
    gate = "--baseline", baseline, "--max-drop", 0
    run = wsmd("score", write_csv(tmp_path / "same.csv", rows), *gate)
    mean = f"{default.similarities(FIRST, SECOND).mean():.4f}"
    assert run.code == 0 and f"from {mean} to {mean}" in run.err
    is_earlier = is_of_earlier_method(read_csv(baseline)[0]["wsmd_signature"])
    assert ("scored again" in run.err) == is_earlier
    rows[2] = "It may snow.", SECOND[1]
    assert wsmd("score", write_csv(tmp_path / "worse.csv", rows), *gate).code == 3


def test_the_json_reports_keep_their_fields(small, strict, checker, paws):
    tuning = tune(*(column[:30] for column in paws), scorer=small, select="keep")
    reports = {
        "explanation.json": strict.explain("Ann paid Tom.", "Tom paid Ann."),
        "grounding.json": checker.explain("Ann paid Tom.", "Tom was paid."),
        "tuned/tuning.json": tuning,
    }
    for name, result in reports.items():
        stored, present = stored_json(FOLDERS[3] / name), result.to_dict()
        assert stored.keys() <= present.keys() and stored["format"] == present["format"]


def test_the_probe_still_finds_the_heads_that_it_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    model, tokenizer = AutoModel.from_pretrained(SMALL), AutoTokenizer.from_pretrained(SMALL)
    heads = WSMD(model=model, tokenizer=tokenizer).heads
    assert list(map(list, heads)) == stored_json(FOLDERS[3] / "heads.json")["heads"]
