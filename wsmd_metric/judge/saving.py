"""A judge as a folder with one file, `judge.json`, in the format `wsmd-judge`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..inputs.chats import Message
from ..options.signatures import digest
from ..plumbing.atomic import replacing
from ..scoring.settings import Settings
from ..storage import require_format
from .cases import Case
from .formula import Formula
from .validation import Validation, validation_from

INDEX = "judge.json"
_FORMAT, _VERSION = "wsmd-judge", 1
_NAMING_MODELS = {"revision", "entailment_revision", "subfolder"}


class Saved(NamedTuple):
    method: list[int]  # the versions of the judge's measures and of `grounding`
    options: dict[str, Any]
    formula: Formula
    signatures: Mapping[str, str]  # of the checks that it was fitted on
    validation: Validation | None
    labelled: Sequence[tuple[Case, bool]]


def write_judge(folder: Path, saved: Saved) -> None:
    """The file is replaced only once the new one is whole."""
    if not isinstance(saved.options.get("model", ""), str | Path):
        raise ValueError("A judge on a loaded model cannot be saved. Name the model's folder.")
    options = {name: _as_stored(name, value) for name, value in _storable(saved.options).items()}
    content = saved._replace(options=options)._asdict() | {"formula": saved.formula.to_dict()}
    index = {"format": _FORMAT, "format_version": _VERSION, "checksum": _checksum(content)}
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / INDEX) as draft:
        draft.write_text(json.dumps(index | content, ensure_ascii=False), encoding="utf-8")


def read_judge(folder: Path) -> Saved:
    path = folder / INDEX
    if not path.is_file():
        raise FileNotFoundError(f"{folder} holds no saved judge: there is no {INDEX} in it.")
    try:
        index = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    require_format(index, _FORMAT, _VERSION, path)
    content = {name: index.get(name) for name in Saved._fields}
    if index.get("checksum") != _checksum(content):
        raise ValueError(f"{path} is damaged: its checksum differs.")
    return Saved(
        method=index["method"],
        options=_storable(index["options"]),
        formula=Formula.of(index["formula"]),
        signatures=index["signatures"],
        validation=index["validation"] and validation_from(index["validation"]),
        labelled=[
            (Case(*case)._replace(chat=[Message(*one) for one in case[-1]]), label)
            for case, label in index["labelled"]
        ],
    )


def _storable(options: Mapping[str, Any]) -> dict[str, Any]:
    """No token is written, and no file can switch on remote code."""
    names = Settings().signed().keys() | _NAMING_MODELS
    return {name: value for name, value in options.items() if name in names}


def _as_stored(name: str, value: Any) -> Any:
    """A model's folder is named by its whole path."""
    is_folder = name.endswith("model") and Path(value).is_dir()
    return str(Path(value).resolve()) if is_folder else value


def _checksum(content: Mapping[str, Any]) -> str:
    return digest(json.dumps([content[name] for name in Saved._fields if name != "method"]))
