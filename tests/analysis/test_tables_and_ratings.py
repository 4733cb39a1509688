"""What a paper needs: groups, tables, agreement with people, and a signature for a footnote."""

import json

import numpy as np
import pytest
from scipy import stats

from tests.support import SMALL, write_csv
from wsmd_metric import compare, human_agreement, score, short_signature


@pytest.fixture(scope="module")
def outputs(paws):
    references, good = paws[0][:24], paws[1][:24]
    half = good[:12] + good[12:][::-1]
    return {"good": good, "half": half}, references, ["news"] * 12 + ["talk"] * 12


def test_each_group_is_compared_as_if_alone(small, outputs):
    systems, references, groups = outputs
    result = compare(systems, references, scorer=small, by=groups)
    alone = compare({k: v[12:] for k, v in systems.items()}, references[12:], scorer=small)
    assert list(result.groups) == ["news", "talk"]
    assert [*result.groups["talk"].means["half"]] == pytest.approx([*alone.means["half"]], abs=1e-5)
    assert result.groups["news"].differences[0].p_value == 1
    half = next(line for line in result.to_table().splitlines() if line.startswith("| half"))
    assert ["†" in cell for cell in half.split("|")[2:-1]] == [False, True, True]
    with pytest.raises(ValueError, match="by has 23"):
        compare(systems, references, scorer=small, by=groups[1:])


def test_names_stay_text_in_tables(small, outputs):
    systems, references, _ = outputs
    named = dict(zip(["a|b_*<i>", "[50%] \\input{x}\n&"], systems.values(), strict=True))
    result = compare(named, references, scorer=small, resamples=200)
    assert r"| a\|b\_\*\<i\> | **0." in result.to_table()
    latex = result.to_table("latex")
    assert r"{[}50\%{]} \textbackslash{}input\{x\} \& & 0." in latex and r"$^\dagger$ [" in latex
    with pytest.raises(ValueError, match="markdown or latex"):
        result.to_table("html")


def test_the_command_reads_systems_side_by_side_or_stacked(small, outputs, wsmd, tmp_path):
    systems, references, groups = outputs
    expected = compare(systems, references, scorer=small, by=[f"{one} texts" for one in groups])
    domains = [f"{one} texts" for one in groups]  # with a space, as a system's output has
    wide = [
        ["domain", *systems, "reference"],
        *zip(domains, *systems.values(), references, strict=True),
    ]
    tall = [["system", "domain", "prediction", "reference"]]
    for name, texts in systems.items():
        tall += [[name, *row] for row in zip(domains, texts, references, strict=True)]
    flags = "--model", SMALL, "--by", "domain", "--table", "latex"
    for rows, more in (wide, []), (tall, ["--system-column", "system"]):
        printed = wsmd("compare", write_csv(tmp_path / "out.csv", rows), *flags, *more).out
        assert printed == expected.to_table("latex") + "\n"
    lacking = wsmd("compare", write_csv(tmp_path / "out.csv", tall[:-1]), *flags, *more)
    assert lacking.code == 1 and "half has no output for the reference in line 25" in lacking.err


def test_agreement_over_rows_and_systems():
    random = np.random.default_rng(0)
    systems, segments = np.tile(range(4), 50), np.repeat(range(50), 4)
    ratings = systems + random.normal(size=200)
    scores = np.array([0, 2, 1, 3])[systems] + random.normal(size=200) / 10
    found = human_agreement(scores, ratings, systems=systems, segments=segments, resamples=200)
    kendall = found.rows["kendall"]
    assert kendall.low < kendall.value == pytest.approx(stats.kendalltau(scores, ratings)[0])
    assert kendall.value < kendall.high
    assert found.systems["pairwise_accuracy"].value == pytest.approx(5 / 6)
    assert found.systems["kendall"].value == pytest.approx(4 / 6)
    with pytest.raises(ValueError, match="two systems or more"):
        human_agreement(scores, ratings, systems=["one"] * 200)


def test_repeated_rows_of_a_segment_do_not_narrow_the_interval():
    scores, ratings = np.random.default_rng(0).random((2, 30))
    once = human_agreement(scores, ratings, resamples=200)
    repeated = human_agreement(
        scores.repeat(5), ratings.repeat(5), segments=np.arange(10, 40).repeat(5), resamples=200
    )
    assert [*repeated.rows["pearson"]] == pytest.approx([*once.rows["pearson"]])


def test_the_agree_command_and_the_metric_give_kendall(small, outputs, wsmd, tmp_path):
    systems, references, groups = outputs
    texts, ratings = systems["half"], list(range(24, 0, -1))
    rows = [
        ["system", "prediction", "reference", "human"],
        *zip(groups, texts, references, ratings, strict=True),
    ]
    path = write_csv(tmp_path / "rated.csv", rows)
    printed = json.loads(
        wsmd("agree", path, "--system-column", "system", "--model", SMALL, "--json").out
    )
    expected = stats.kendalltau(small.similarities(texts, references), ratings)[0]
    assert printed["rows"]["kendall"]["value"] == pytest.approx(expected)
    assert printed["systems"]["pairwise_accuracy"]["value"] == 1
    assert score(texts, references, labels=ratings, model=SMALL)["kendall"] == pytest.approx(
        expected
    )


def test_the_short_signature_is_short_and_follows_every_option(default):
    assert default.short_signature == short_signature(default.signature)
    assert default.short_signature.startswith("wsmd:5|all-MiniLM-L12-v2|en|")
    assert len(default.short_signature) < 50
    assert default.replace(sentence_weight=0.2).short_signature != default.short_signature
    with pytest.raises(ValueError, match="not the long form"):
        short_signature(default.short_signature)


def test_segments_pair_rows_that_share_a_reference(small, wsmd, tmp_path):
    outputs = {"one": "It is.", "two": "It may snow."}
    rows = [["a", segment, text, "It is."] for segment, text in outputs.items()]
    rows += [["b", *row[1:]] for row in rows[::-1]]
    path = write_csv(tmp_path / "a.csv", [["system", "segment", "prediction", "reference"], *rows])
    command = ["compare", path, "--model", SMALL, "--json", "--system-column", "system"]
    by_order, by_segment = (
        json.loads(wsmd(*command, *more).out)["differences"][0]["rows"]
        for more in ([], ["--segment-column", "segment"])
    )
    assert by_order and not by_segment


def test_other_metrics_and_ratings_are_columns_of_the_table(small, outputs, wsmd, tmp_path):
    systems, references, _ = outputs
    others = {
        "BLEU": {"good": [30] * 24, "half": [40] * 24},
        "errors": {"good": [0, 1] * 12, "half": [3] * 24},
    }
    result = compare(systems, references, scorer=small, others=others, lower_is_better=["errors"])
    header, _, good, half, *_ = result.to_table().splitlines()
    assert header == "| System | WSMD similarity | BLEU | errors (lower is better) |"
    assert good.endswith("| 30.000† | **0.500** |") and half.endswith("| **40.000** | 3.000† |")

    tall = [["system", "prediction", "reference", "BLEU", "errors"]]
    for name, texts in systems.items():
        columns = texts, references, others["BLEU"][name], others["errors"][name]
        tall += [[name, *row] for row in zip(*columns, strict=True)]
    numbers = {f"{name}_{metric}": others[metric][name] for metric in others for name in systems}
    columns = systems | {"reference": references} | numbers
    wide = [list(columns), *zip(*columns.values(), strict=True)]
    flags = "--model", SMALL, "--table", "markdown", "--with-column", "BLEU", "--lower-is-better"
    for rows, more in (wide, []), (tall, ["--system-column", "system"]):
        run = wsmd("compare", write_csv(tmp_path / "out.csv", rows), *flags, "errors", *more)
        assert run.out == result.to_table() + "\n"
    lacking = wsmd("compare", write_csv(tmp_path / "out.csv", wide), *flags, "TER")
    assert "named like good_TER" in lacking.err
