"""Encoded texts that refuse to pass for vectors, so that no evaluator can ignore WSMD silently."""

from typing import Any, NoReturn

from ..storage.encoded import EncodedCorpus, EncodedText


def refuse_vectors(*_: Any, **__: Any) -> NoReturn:
    raise TypeError(
        "WSMDModel gives no vectors, and this code would compare vectors and ignore WSMD. Use "
        "WSMDBinaryClassificationEvaluator, WSMDEmbeddingSimilarityEvaluator or "
        "WSMDTripletEvaluator from wsmd_metric.sentence_transformers. In place of "
        "util.semantic_search, use model.rank or model.scorer.search. Where an evaluator takes "
        "similarity_fct, pass model.similarity."
    )


class _NoVector:
    __array__ = refuse_vectors

    @classmethod
    def __torch_function__(cls, *_: Any, **__: Any) -> NoReturn:
        refuse_vectors()


class GuardedText(_NoVector, EncodedText):
    # `torch.tensor` asks each item of a list for its length.
    __len__ = __getitem__ = refuse_vectors

    def __bool__(self) -> bool:
        return True


class GuardedCorpus(_NoVector, EncodedCorpus):
    pass


def guarded(corpus: EncodedCorpus) -> GuardedCorpus:
    items = (GuardedText(item.text, item.signature, item.sentence, item.prompt) for item in corpus)
    return GuardedCorpus(items, corpus.signature)
