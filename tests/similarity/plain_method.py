"""`docs/method.md`, slowly and word by word, on transformers, wordfreq and POT alone.

A text is a list of plain English sentences.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import ot
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from wsmd_metric.encoding.whitening import REFERENCE_TEXTS

WEIGHT = 0.5


class Sentence(NamedTuple):
    words: list
    mass: np.ndarray
    vectors: np.ndarray
    attention: list  # a matrix for each head


@cache
def load(name):
    model = AutoModel.from_pretrained(name, attn_implementation="eager")
    return model.eval(), AutoTokenizer.from_pretrained(name)


def encode(name, text):
    model, tokenizer = load(name)
    tokens = tokenizer(text, return_tensors="pt")
    with torch.no_grad():
        output = model(**tokens, output_attentions=True)
    attention = torch.cat(output.attentions).double().numpy()
    return tokens, output.last_hidden_state[0].double().numpy(), attention


@cache
def standardising(name):
    texts = [encode(name, text)[1][1:-1] for text in REFERENCE_TEXTS]
    mean, variance = np.vstack(texts).mean(0), np.vstack(texts).var(0)
    noise = np.var([text.mean(0) for text in texts], axis=0, ddof=1).sum() / len(texts)
    return mean * max(0, 1 - noise / (mean @ mean)), np.sqrt(variance + variance.mean() / 10)


def unit(vector):
    return vector / np.linalg.norm(vector)


def mass_of(word):
    listed = wordfreq.get_frequency_dict("en", "small").get(word, 1e-6)
    return np.log10(0.1 / (min(listed, 0.05) if word.isalnum() else 0.05))


def read(name, heads, text):
    tokens, hidden, attention = encode(name, text)
    owners = tokens.word_ids()
    places = [[at for at, o in enumerate(owners) if o == word] for word in range(owners[-2] + 1)]
    words = [text[slice(*tokens.word_to_chars(word))].lower() for word in range(len(places))]
    mean, spread = standardising(name)
    matrices = []
    for head in heads:
        paid = np.array([[attention[head][i][:, k].sum(1).mean() for k in places] for i in places])
        root = np.sqrt(paid) * (1 - np.eye(len(words)))
        matrices.append(root + root.T / 2)
    vectors = [unit((hidden[at].mean(0) - mean) / spread) for at in places]
    return Sentence(words, np.array(list(map(mass_of, words))), np.array(vectors), matrices)


def transport(a, b, u, v):
    """For each head: the plan, `S`, and `S` by relation of the first sentence."""
    u, v = u / u.sum(), v / v.sum()
    cost, k = np.maximum(1 - a.vectors @ b.vectors.T, 0), 2 / (u @ u + v @ v)
    for first, second in zip(a.attention, b.attention, strict=True):
        root = np.sqrt(0.05 * WEIGHT * k)
        plan = ot.gromov.fused_gromov_wasserstein(
            cost, root * first, root * second, u, v, alpha=0.5, symmetric=False
        )
        matched = plan**3 / np.outer(u, v) * np.maximum(1 - cost, 0) ** 3
        gaps = (first[:, None, :, None] - second[None, :, None, :]) ** 2
        relations = k * np.einsum("ijkl,ij,kl->ik", gaps, matched, matched)
        yield plan, relations.sum(), relations


def cosine(a, b):
    return unit(a.mass @ a.vectors) @ unit(b.mass @ b.vectors)


def fit(own, other):
    """`F` between two sentences."""
    alike = (own.vectors @ other.vectors.T).clip(0, 1)
    alike = np.where(np.equal.outer(own.words, other.words), (1 + alike) / 2, alike.clip(max=0.99))
    n, m = alike.shape
    for i, j in product(range(n), range(m)):
        if own.words[i].isdigit() and other.words[j].isdigit() and own.words[i] != other.words[j]:
            alike[i, j] = 0
    found = np.zeros((n, m))
    for i, j in product(range(n), range(m)):
        before = alike[i - 1, j - 1] if i and j else i == j
        after = alike[i + 1, j + 1] if i < n - 1 and j < m - 1 else n - i == m - j
        found[i, j] = alike[i, j] * (0.65 + 0.35 * max(before, after))
    return found


def count_one_thing_differently(a, b):
    ours, theirs = ({y: x for x, y in pairwise(one.words) if x.isdigit()} for one in (a, b))
    return any(ours[word] != theirs[word] for word in ours.keys() & theirs.keys())


def precision_and_recall(name, heads, first, second):
    """Precision and recall at each head."""
    repeats = [list(Counter(text).values()) for text in (first, second)]
    texts = [[read(name, heads, s) for s in Counter(text)] for text in (first, second)]
    words = [
        [(s, i) for s, sentence in enumerate(text) for i in range(len(sentence.words))]
        for text in texts
    ]

    @cache
    def fits(side, s, t):
        return fit(texts[side][s], texts[1 - side][t])

    def best(side, s, i, weight=lambda t: 1):
        return max(
            ((weight(t) * fits(side, s, t)[i, j], (t, j)) for t, j in words[1 - side]),
            key=lambda found: found[0],
        )

    trade = defaultdict(float)
    for side in (0, 1):
        for s, i in words[side]:
            value, (t, _) = best(side, s, i)
            trade[(t, s) if side else (s, t)] += texts[side][s].mass[i] * value
    links = {
        max((link for link in trade if link[side] == s), key=trade.get)
        for side in (0, 1)
        for s in range(len(texts[side]))
    }

    def linked(side, s):
        return [link[1 - side] for link in links if link[side] == s]

    def mass(side, s):
        copies = max(min(repeats[side][s], repeats[1 - side][t]) for t in linked(side, s))
        return copies * texts[side][s].mass

    def pull(side, s, t):
        in_any_link = np.max([fits(side, s, other).max(1) for other in linked(side, s)], axis=0)
        return (fits(side, s, t).max(1).clip(0.01) / in_any_link.clip(0.01)) ** 4

    chosen, loads = {}, defaultdict(float)
    for side in (0, 1):
        for s, i in words[side]:
            near = linked(side, s)
            value, partner = best(side, s, i, lambda t, near=near: 1 if t in near else 0.7)
            chosen[side, s, i] = value, partner
            loads[side, partner] += mass(side, s)[i] * value**2

    scores = np.zeros((2, len(heads)))
    for link in links:
        a, b = texts[0][link[0]], texts[1][link[1]]
        solved = transport(a, b, a.mass * pull(0, *link), b.mass * pull(1, *link[::-1]))
        factor = np.exp(-8 * WEIGHT * np.array([structure for _, structure, _ in solved]))
        factor *= 0.7 if count_one_thing_differently(a, b) else 1
        share = 0.3 if len(linked(0, link[0])) == len(linked(1, link[1])) == 1 else 0
        for side, (s, t) in enumerate((link, link[::-1])):
            whole = sum(
                n * one.mass.sum() for n, one in zip(repeats[side], texts[side], strict=True)
            )
            part = pull(side, s, t) / sum(pull(side, s, other) for other in linked(side, s))
            for i, own_mass in enumerate(mass(side, s)):
                value, (u, j) = chosen[side, s, i]
                capacity = min(
                    1, max(mass(1 - side, u)[j], own_mass) / (loads[side, (u, j)] or 1e-9)
                )
                match = (1 - share) * value + share * max(cosine(a, b), 0)
                scores[side] += own_mass / whole * part[i] * match * capacity * factor
    return scores
