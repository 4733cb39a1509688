"""Ranks the default models' heads, and shows where the eight in use stand.

A head scores by its structure term's AUC on PAWS development pairs, plus a bonus for reacting
more to swapped roles than to the passive voice. The passives are model-written templates.
"""

import random
from collections.abc import Iterator

import numpy as np

from wsmd_metric import WSMD
from wsmd_metric.analysis.agreement import ranking_quality

from . import data
from .measuring import print_table

_PEOPLE = "doctor lawyer farmer pilot singer editor nurse driver judge painter soldier mayor"
_NAMES = "Anna Peter Maria David Laura Omar"
_VERBS = "warned hired blamed followed praised visited helped attacked paid thanked stopped"
_ENDINGS = ("", "", " last week", " in Cairo", " after the trial")


def passives() -> data.Labelled:
    draw, triples = random.Random(0), []
    for parties in ([f"the {noun}" for noun in _PEOPLE.split()], _NAMES.split()) * 30:
        (a, b), verb = draw.sample(parties, 2), draw.choice(_VERBS.split())
        forms, ending = (
            (f"{a} {verb} {b}", f"{b} was {verb} by {a}", f"{b} {verb} {a}"),
            draw.choice(_ENDINGS),
        )
        triples.append(tuple(f"{form[0].upper()}{form[1:]}{ending}." for form in forms))
    return data.from_triples(triples)


def rows() -> Iterator[list[str]]:
    templates = passives()
    for files, bonus in (
        ({"en": "paws-wiki/dev.tsv"}, 10),
        ({"de": "paws-x/de-dev.tsv", "zh": "paws-x/zh-dev.tsv"}, 3),
    ):
        aucs = []
        for lang, file in files.items():
            pairs = data.read(data.FOLDER / file).take(slice(2500))
            scores = WSMD(lang=lang, layers="0-11").head_scores(*pairs[:2])
            aucs.append(100 * ranking_quality(-scores.structure.T, pairs.labels))
        scorer = WSMD(model=WSMD(lang=lang).settings.model)
        terms = np.log(scorer.replace(layers="0-11").head_scores(*templates[:2]).structure + 1e-5)
        merit = np.mean(aucs, axis=0) + bonus * (terms[1::2] - terms[::2]).mean(axis=0)
        ranked = [scores.heads[index] for index in np.argsort(-merit)]
        similarities = scorer.similarities(*templates[:2])
        yield [
            str(scorer.settings.model),
            ", ".join(
                f"{layer}.{head} ({ranked.index((layer, head)) + 1})"
                for layer, head in scorer.heads
            ),
            f"{(similarities[::2] > similarities[1::2]).sum()} of {len(similarities) // 2}",
        ]


if __name__ == "__main__":
    print_table(["Model", "Heads in use (rank of 144)", "Passive closer than swap"], rows())
