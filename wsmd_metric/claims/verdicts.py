"""What is asked of the classifier, and what it answers."""

from typing import NamedTuple

LIKELY = 0.5  # a contradiction above this is called one


class Inference(NamedTuple):
    """Does the premise support the hypothesis?"""

    premise: str
    hypothesis: str
    overlap: float  # how much of one's words the other has, from 0 to 1
    question: str = ""  # to read before both, if one is too short to stand alone


class Verdict(NamedTuple):
    """The classifier's probabilities, after the corrections."""

    entailment: float
    contradiction: float
    # A classifier is too sure of itself to rank with, so these two are tempered.
    support: float
    opposition: float
    is_cut_off: bool  # whether the inference was too long for the classifier
