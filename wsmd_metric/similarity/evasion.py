"""Tells an answer that dodges its question. It may share most words with the right one."""

from collections.abc import Mapping

import numpy as np

from ..claims.role_model import RoleModel
from ..claims.roles import Sentence, divide
from ..encoding.facts import NO_ROLE, Facts
from ..encoding.record import Pair
from ..language.tables import language_of
from .record import Text


def evading(pairs: Mapping[int, Pair], roles: RoleModel) -> set[int]:
    """Return the pairs whose prediction declines, or leaves out the number that was asked for."""
    # Beside a reference that denies something, "I don't think so" may be the very answer.
    denies = language_of(roles.lang).is_negation
    affirmed = {at: pair[0] for at, pair in pairs.items() if not any(map(denies, pair[1].words))}
    declining = _declining(affirmed, roles)
    declining -= _declining({at: pairs[at][1] for at in declining}, roles)
    return declining | {at for at, pair in pairs.items() if _lacks_the_number(*pair)}


def _declining(texts: Mapping[int, Text], roles: RoleModel) -> set[int]:
    """As "I don't know how long it lasts" does."""
    single = {at: text for at, text in texts.items() if len(text.sentences) == 1}
    divided = divide(
        [Sentence(one.sentences[0].text, one.places[0]) for one in single.values()], roles
    )
    return {at for at, parts in zip(single, divided, strict=True) if parts.declines}


def _lacks_the_number(prediction: Text, reference: Text) -> bool:
    """As "It has several players" does, if a number is most of what the reference adds."""
    if not reference.question or _in_quantities(prediction).any():
        return False
    return bool(reference.mass @ _in_quantities(reference) > 0.5)


def _in_quantities(text: Text) -> np.ndarray:
    """Tell for each word whether it is a number, its scale or its unit."""
    facts = np.concatenate([sentence.facts for sentence in text.sentences])
    return Facts.of(facts).role != NO_ROLE
