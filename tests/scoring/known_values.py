"""Rows whose scores under `default`, `strict` and `grounding` are pinned.

After a change to a method, `python -m tests.scoring.known_values` writes them anew.
"""

import json
import warnings
from pathlib import Path

from wsmd_metric import WSMD

FILE = Path(__file__).with_name("known-values.json")
PRESETS = ("default", "strict", "grounding")
MEASURES = ("similarities", "precisions", "recalls", "contradictions")

_SHOP = (
    "Shoes may be returned up to 30 days after delivery. Return shipping costs 5 euros. "
    "The shop is closed on Sundays."
)
_DOSES = "Adults:\nTake {} daily.\n\nChildren:\nTake {} daily."
# A prediction, its reference or source, and any question.
ROWS = {
    "en": [
        ("Flights from Lima to Oslo", "Flights from Oslo to Lima", None),
        ("The drug is not safe for children.", "The drug is safe for children.", None),
        ("The hall has 500 seats.", "The hall has 300 seats.", None),
        ("About 310 people came.", "About 300 people came.", None),
        ("The film lasts two hours.", "The film lasts 120 minutes.", None),
        ("The path is 5 km long.", "The path is 5 miles long.", None),
        ("The deal is worth $2.4B.", "The deal is worth 2,400 million dollars.", None),
        ("It was -5 degrees.", "It was 5 degrees.", None),
        ("The laser emits 5 MW.", "The laser emits 5 mW.", None),
        ("Add half a million seeds and 1/2 cup of milk.", "Add 500,000 seeds and milk.", None),
        ("Copper prices slid.", "A dog sleeps on the porch.", None),
        ("24 months.", "The warranty lasts two years.", "How long does the warranty last?"),
        ("It lasts a while.", "It lasts two years.", "How long does the warranty last?"),
        ("I don't know how long it lasts.", "It lasts two years.", None),
        ("Venus.", "Venus is larger.", "Which is larger, Mars or Venus?"),
        ("Yes.", _SHOP, "Is the shop open on Sundays?"),
        ("No, it is not.", _SHOP, "Is the shop open on Sundays?"),
        ("No.", "Yes, from the age of six.", "Is the drug safe?"),
        ("Is the drug safe?", "The drug is safe.", "Is the drug safe?"),
        ("Sure! You can return shoes within 30 days [1]. I hope that helps!", _SHOP, None),
        ("According to the passage, shipping is free. However, we shut on Sundays.", _SHOP, None),
        ("Here are the rules:\n1. Return shoes in 30 days.\n2. Pay 5 euros.", _SHOP, None),
        ("Side effects:\n- Nausea\n- Hair loss", "The side effects are nausea and thirst.", None),
        (_DOSES.format("one pill", "two pills"), _DOSES.format("two pills", "one pill"), None),
        ("Bats are blind.", "Bats are blind. That is a myth.", None),
        ("Jim came in 2005. He was fired.", "Tom came in 2001. He was fired. Jim came too.", None),
        ("Oslo had 35 cases.", "city,year,cases\nOslo,2021,12\nBergen,2021,35", None),
        ('{"from": "Oslo", "to": "Quito"}', '{"from": "Oslo", "to": "Lima"}', None),
        ("<think>Rome?</think>The capital is **PARIS, FRANCE**.", "Paris is the capital.", None),
    ],
    "de": [
        ("Der Hund biss den Mann nicht.", "Der Hund biss den Mann.", None),
        ("Es sind fünf Meilen bis zum See.", "Bis zum See sind es 5 km.", None),
        ("Nein.", "Ja, ab sechs Jahren.", "Ist das Mittel sicher?"),
        ("Das weiß ich leider nicht.", "Die Garantie gilt zwei Jahre.", None),
    ],
    "zh": [("这条路5公里长。", "这条路5英里长。", None), ("他没有来。", "他来了。", "他来了吗？")],
}


def values_of(preset, lang):
    predictions, others, questions = zip(*ROWS[lang], strict=True)
    scores = WSMD(preset, lang=lang).score(predictions, others, questions=questions, quiet=True)
    found = {name: getattr(scores, name) for name in MEASURES}
    listed = {name: one.round(8).tolist() for name, one in found.items() if one is not None}
    return {"signature": scores.signature, **listed}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    known = {f"{preset} {lang}": values_of(preset, lang) for lang in ROWS for preset in PRESETS}
    lines = (f" {json.dumps(name)}: {json.dumps(values)}" for name, values in known.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
