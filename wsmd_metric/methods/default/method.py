"""The default behind the interface of a method."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...encoder import Batch
from ...grouping import in_groups
from ...text.syntax import subtree_members
from ..bounds import Centres, cheapest_partners
from ..interface import Attribution, Block, Method, Pair, SentenceScore, Stored, Terms
from ..pooling import WordBatch, precise_type, unit
from ..splitting import SplitSentence
from . import formulas
from .comparing import Compared, Comparer
from .padding import spellings, unpad_structures
from .record import Sentence, Text, as_sentences
from .versions import STEPS, Steps

_WORD_PAIRS_AT_ONCE = 1_000_000
_DIGITS = 10  # the rest is rounding, which would order equal scores by their batches


class DefaultMethod(Method):
    """Structure counts among the words that match, and eats into what they share."""

    @cached_property
    def _steps(self) -> Steps:
        return STEPS[self.settings.method_version]

    @property
    def term_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return Method.term_names + ("precision", "recall") * self._steps.best_partners

    def _sentences(
        self, splits: Sequence[SplitSentence], batch: Batch, words: WordBatch
    ) -> list[Sentence]:
        structure = formulas.both_ways(words.structure, self._steps.attention_back)
        labels = [(split.key, split.text, split.kept_words) for split in splits]
        structures = unpad_structures(structure, words.sizes)
        sentences = as_sentences(labels, words.mass, unit(words.vectors), structures)
        if self.settings.cost == "swd":
            return [_in_trees(one, split) for one, split in zip(sentences, splits, strict=True)]
        return sentences

    def _record(self, sentences: list[Sentence], heads: int) -> Text:
        return Text.of(sentences)

    def restore(self, stored: Stored) -> Text:
        return Text.restore(stored)

    def compare(self, pairs: Sequence[Pair], precise: bool) -> Iterator[Compared]:
        device = torch.device(self.encoder.device)
        like = torch.empty(
            0, device=device, dtype=precise_type(device) if precise else torch.float32
        )
        return Comparer(self.settings, self._steps, self.encoder.shape.width, like, self.threads)(
            pairs
        )

    def tensor_terms(self, pairs: Sequence[Pair], precise: bool = False) -> dict[str, Tensor]:
        """For texts with words, as (pairs, heads). They carry any gradients of the records."""
        with torch.autocast(torch.device(self.encoder.device).type, enabled=False):
            return self._summed(self.compare(pairs, precise), len(pairs))

    def require_trainable(self) -> None:
        return None

    def tensor_similarities(self, pairs: Sequence[Pair]) -> Tensor:
        equal = [float(first.key == second.key) for first, second in pairs]
        found = torch.tensor(equal, device=self.encoder.device)
        rows = [at for at, (a, b) in enumerate(pairs) if a.key and b.key and a.key != b.key]
        if not rows:  # constants, on which a trainer still calls `backward`
            return found.requires_grad_(torch.is_grad_enabled())
        ordered = [tuple(sorted(pairs[row], key=attrgetter("key"))) for row in rows]
        found[rows] = 1 - self.tensor_terms(ordered)["distance"].mean(dim=1)
        return found

    def _summed(self, batches: Iterable[Compared], pairs: int) -> dict[str, Tensor]:
        rows, parts = [], []
        for batch in batches:
            ours, theirs = batch.credits
            share = (batch.shares[0].sum(dim=1) + batch.shares[1].sum(dim=1))[:, None] / 2
            terms = (
                ours * batch.keep,
                theirs * batch.keep,
                (ours + theirs) / 2,
                share * batch.structure,
            )
            parts.append(torch.stack(torch.broadcast_tensors(*terms), dim=1))
            rows += [link.pair for link in batch.links]
        of_links = torch.cat(parts)
        sums = of_links.new_zeros(pairs, *of_links.shape[1:])
        sums = sums.index_add(0, torch.tensor(rows, device=sums.device), of_links)
        precision, recall, of_words, structure = sums.unbind(dim=1)
        return {
            "distance": 1 - (precision + recall) / 2,
            "word": 1 - of_words,
            "structure": structure,
            "precision": precision,
            "recall": recall,
        }

    def _terms(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        def word_pairs(pair: Pair) -> int:
            return sum(len(one.words) ** 2 for text in pair for one in text.sentences)

        with torch.inference_mode():
            parts = [
                self.tensor_terms(one, repeatable)
                for one in in_groups(pairs, word_pairs, _WORD_PAIRS_AT_ONCE)
            ]
        joined = {name: torch.cat([part[name] for part in parts]).cpu() for name in parts[0]}
        return {name: one.double().numpy().round(_DIGITS).clip(0) for name, one in joined.items()}

    def _attribute(self, first: Text, second: Text) -> Attribution:
        with torch.inference_mode():
            batches = list(self.compare([(first, second)], True))
            found = self._attributed(batches, first, second)
            return found._replace(sentences=_sentence_scores(batches, (first, second)))

    def _attributed(self, batches: Iterable[Compared], first: Text, second: Text) -> Attribution:
        split = len(first.words)
        shares, blocks = np.zeros(split + len(second.words)), []
        for batch in batches:
            lost = sum(batch.credits) / 2 * (1 - batch.keep)
            for at, link in enumerate(batch.links):
                n, m = (len(one.words) for one in link.sentences)
                plans, couplings = (
                    _array(one[at, :, :n, :m]) for one in (batch.plans, batch.couplings)
                )
                moved = self._word_losses(batch, at, plans)
                for start, part in zip(
                    link.slots, (moved.sum(axis=1), moved.sum(axis=0)), strict=True
                ):
                    shares[start : start + len(part)] += part
                plans = plans * float(batch.shares[0][at].sum() + batch.shares[1][at].sum()) / 2
                attention = batch.attention[0][at, :, :n, :n], batch.attention[1][at, :, :m, :m]
                starts = link.slots[0], link.slots[1] - split
                structures = _array(attention[0]), _array(attention[1])
                blocks.append(Block(starts, structures, plans, couplings, _array(lost[at])))
        return Attribution((shares[:split], shares[split:]), blocks)

    def _word_losses(self, batch: Compared, at: int, plans: np.ndarray) -> np.ndarray:
        """One link's share of the word part, by pair of words."""
        n, m = plans.shape[1:]
        if not self._steps.best_partners:
            word, sentence_weight = 1 - _array(batch.matches[0][at]), self.settings.sentence_weight
            apart = (1 - batch.cosine[at]).clamp_min(0)
            moved = plans * _array(formulas.blend(batch.cost[at, :n, :m], apart, sentence_weight))
            bent = word / np.maximum(moved.sum(axis=(1, 2))[:, None], 1e-30)  # 1 up to 0.9
            return (moved * bent[..., None]).mean(axis=0)
        ours, theirs = (
            _array(share[at] * (1 - match[at, 0])) / 2
            for share, match in zip(batch.shares, batch.matches, strict=True)
        )
        # Each word's loss goes with its mass, to the words that it moves to.
        plan = plans.mean(axis=0) + 1e-300
        return plan * (
            ours[:n, None] / plan.sum(axis=1, keepdims=True) + theirs[:m] / plan.sum(axis=0)
        )

    def similarity(self, distances: np.ndarray) -> np.ndarray:
        return np.maximum(1 - distances, 0)

    def index(self, records: Sequence[Text]) -> Any:
        if self._steps.best_partners:  # mean vectors say nothing of best partners
            return len(records)
        return Centres([self._centre(one) for one in records])

    def coarse_bounds(self, query: Text, index: Any) -> np.ndarray:
        if self._steps.best_partners:
            return np.zeros(index)
        cosines, cost = index.against(self._centre(query), self.settings.cost)
        unrelated = {"cosine": 1.0, "euclidean": 2**0.5, "swd": 2.0}[self.settings.cost]
        return self._first_word_term(cost / unrelated, cosines)

    def fine_bounds(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        """Structure only takes away, so the words alone give the bound."""
        sides = query.sentences, [sentence for one in others for sentence in one.sentences]
        ours, theirs = (torch.cat([one.vectors for one in side]) for side in sides)
        cost = formulas.word_costs(ours, theirs, self.settings.cost)
        masses = [one.mass for one in others]
        first, second = (_directions(side, self.encoder.shape.width) for side in sides)
        cosines = (first @ second.T).amax(dim=0).numpy()
        starts = np.cumsum([0] + [len(one.sentences) for one in others[:-1]])
        cosines = np.maximum.reduceat(cosines, starts)
        if not self._steps.best_partners:
            both_ways = cheapest_partners(cost.numpy(), query.mass, masses)
            return self._first_word_term(np.maximum(*both_ways), cosines)
        words = [torch.from_numpy(spellings(one.words for one in side)) for side in sides]
        alike = formulas.with_equal_words(formulas.likeness(cost), words[0][:, None] == words[1])
        outward, inward = cheapest_partners(1 - alike.numpy(), query.mass, masses)
        # Among several sentences, a word may be spared the sentence term.
        are_sole = [len(one.sentences) == len(query.sentences) == 1 for one in others]
        apart = (1 - cosines.clip(0, 1)) * are_sole
        return formulas.blend((outward + inward) / 2, apart, self.settings.sentence_weight)

    def _first_word_term(self, cost: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        blended = formulas.blend(cost, np.maximum(1 - cosines, 0), self.settings.sentence_weight)
        return formulas.below_one(torch.from_numpy(blended)).numpy()

    def _centre(self, text: Text) -> np.ndarray:
        width = self.encoder.shape.width
        return (
            text.mass.astype(np.float32) @ text.vectors[:, :width] if text.key else np.zeros(width)
        )


def _sentence_scores(batches: Sequence[Compared], texts: Pair) -> list[SentenceScore]:
    sums = [np.zeros((len(text.sentences), 2)) for text in texts]  # of credit, and of mass
    for batch in batches:
        for side, credit in enumerate(batch.credits):
            parts = (credit * batch.keep).mean(dim=1), batch.shares[side].sum(dim=1)
            places = [link.places[side] for link in batch.links]
            np.add.at(sums[side], places, _array(torch.stack(parts, dim=1)))
    return [
        SentenceScore(side, sentence.text, float(credit / mass))
        for side, text in enumerate(texts)
        for sentence, (credit, mass) in zip(text.sentences, sums[side], strict=True)
    ]


def _directions(sentences: Sequence[Sentence], width: int) -> Tensor:
    return unit(torch.stack([one.mass.float() @ one.vectors for one in sentences])[:, :width])


def _in_trees(sentence: Sentence, split: SplitSentence) -> Sentence:
    members = sentence.vectors.new_tensor(subtree_members(split.parse)[list(split.kept)])
    subtrees = unit((members.T * sentence.mass.float()) @ sentence.vectors)
    shares = members / members.sum(dim=1, keepdim=True).clamp_min(1)
    return sentence._replace(vectors=formulas.with_subtrees(sentence.vectors, shares, subtrees))


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.cpu().double().numpy()
