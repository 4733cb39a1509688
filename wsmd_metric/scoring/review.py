"""Tells the caller about texts that cannot be scored as they stand."""

from collections.abc import Callable, Mapping, Sequence

from ..notices import RowsError, RowsWarning, warn
from ..sentence.sentence import SplitText
from .reader import Reader


def review_rows(
    reader: Reader, rows: Sequence[Sequence[str]], splits: Mapping[str, SplitText]
) -> None:
    """One warning for each kind of trouble, which names the rows."""

    def rows_where(test: Callable[[SplitText], bool]) -> list[int]:
        texts = {text for text, split in splits.items() if test(split)}
        return [at for at, row in enumerate(rows) if not texts.isdisjoint(row)] if texts else []

    if long := rows_where(lambda split: split.truncated):
        over = f"a text is over the limit of {reader.max_tokens} tokens"
        if reader.settings.long_texts == "error":
            raise RowsError(f'{over}, and long_texts is "error".', long)
        warn(RowsWarning(f'{over} and was truncated; long_texts="error" refuses it.', long))
    if empty := rows_where(lambda split: not split.words.texts):
        warn(RowsWarning("a text is empty; its similarity to any other text is 0.", empty))
    if foreign := rows_where(lambda one: len(one.unknown) > max(2, len(one.words.texts) // 3)):
        problem = "many words are not in the model's vocabulary; set lang or another model."
        warn(RowsWarning(problem, foreign))
