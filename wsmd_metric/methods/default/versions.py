"""The steps that each version of the default takes."""

from typing import NamedTuple


class Steps(NamedTuple):
    by_sentence: bool  # else a text is read in one piece
    best_partners: bool  # else the word term is the plan's cost, and has no direction
    attention_back: float  # the weight of the attention that a word gets, beside what it pays
    fade: int  # how fast structure stops counting as partners become unlike


STEPS = {
    1: Steps(by_sentence=False, best_partners=False, attention_back=0.0, fade=2),
    2: Steps(by_sentence=True, best_partners=True, attention_back=0.5, fade=3),
}
