"""A scorer as a folder: `wsmd.json`, and beside it any whitening and any model of its own."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from safetensors.numpy import load, save

from ..encoding.statistics import Statistics
from ..encoding.whitening import Whitening
from ..method.calibration import Calibration
from ..options.declaring import Head
from ..options.signatures import digest
from ..plumbing.atomic import replacing
from ..plumbing.notices import warn
from ..scoring.engine import Engine, open_engine
from ..scoring.presets import PRESETS
from ..scoring.recipe import Recipe, SavedModel
from ..scoring.settings import ProductOptions, Settings
from ..text.corpus_masses import MassTable
from . import migrate, require_format

INDEX = "wsmd.json"
_FORMAT, _VERSION = "wsmd-scorer", 3


def write_scorer(folder: Path, engine: Engine, holds_model: bool) -> None:
    """Files are named for their content and the index comes last: a failed save loses nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    (recipe, method), replaced = engine, _files_of(folder)
    statistics, calibration = recipe.statistics, recipe.calibration
    index: dict[str, Any] = {
        "format": _FORMAT,
        "format_version": _VERSION,
        "signature": engine.signature(),
        "preset": recipe.preset,
        "settings": _stored_settings(recipe.options, method.heads),
        "model": _write_model(folder, engine, holds_model),
        "parses": recipe.parses.parses if recipe.parses else None,
        "calibration": calibration._asdict() if calibration else None,
        "statistics": _write_statistics(folder, statistics) if statistics else None,
    }
    if classifier := method.classifier:
        source = Path(classifier.name)
        name = index["settings"]["entailment_model"] = (
            str(source.resolve()) if source.is_dir() else classifier.name
        )
        commit = recipe.settings.entailment_revision or (recipe.entailment or {}).get("commit")
        commit = None if source.is_dir() else _commit_of(name, commit, recipe.settings.cache_dir)
        index["entailment"] = {"fingerprint": classifier.fingerprint, "commit": commit}
    index["checksum"] = _checksum(index)
    with replacing(folder / INDEX) as draft:
        draft.write_text(json.dumps(index, indent=1, ensure_ascii=False), encoding="utf-8")
    for path in replaced - _files_of(folder):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _files_of(folder: Path) -> set[Path]:
    """Return the files that the folder's index says are its own."""
    try:
        index = _read_index(folder)
        names = [index["model"].get("folder"), (index["statistics"] or {}).get("whitening")]
    except (OSError, ValueError, KeyError):
        return set()
    return {path for path in folder.iterdir() if path.name in names}


def _stored_settings(options: ProductOptions, heads: tuple[Head, ...]) -> dict[str, Any]:
    """All that decides a score is spelled out, so that later defaults cannot change it."""
    stored = options.signed() | {"fusion": options.fusion, "long_texts": options.long_texts}
    del stored["model"]
    return stored | {"layers": None, "heads": heads} if heads else stored


def _write_model(folder: Path, engine: Engine, holds_model: bool) -> dict[str, Any]:
    encoder, settings = engine.method.encoder, engine.recipe.options
    entry: dict[str, Any] = {
        "name": encoder.name,
        "fingerprint": encoder.fingerprint,
        "label": engine.model.label,
    }
    source = Path(encoder.name).resolve()
    lent = "tokenizer" in engine.recipe.given
    if holds_model or (not lent and source == folder.resolve()):
        entry |= {"folder": ".", "subfolder": settings.subfolder}
    elif lent or (source.is_dir() and (source.parent / INDEX).exists()):
        own = entry["folder"] = f"model-{encoder.fingerprint}"
        if source != (folder / own).resolve():
            encoder.model.save_pretrained(folder / own)
            encoder.tokenizer.save_pretrained(folder / own)
    elif source.is_dir():
        entry |= {"name": str(source), "subfolder": settings.subfolder}
    else:
        commit = _commit_of(encoder.name, settings.revision, settings.cache_dir, settings.subfolder)
        entry |= {"revision": settings.revision, "commit": commit, "subfolder": settings.subfolder}
    return entry


def _commit_of(
    name: str, revision: str | None, cache: str | None, subfolder: str | None = None
) -> str | None:
    config = Path(subfolder or "", "config.json")
    cached = try_to_load_from_cache(name, config.as_posix(), cache, revision)
    return Path(cached).parts[-1 - len(config.parts)] if isinstance(cached, str) else None


def _write_statistics(folder: Path, statistics: Statistics) -> dict[str, Any]:
    name = None
    if statistics.whitening:
        content = save(statistics.whitening._asdict())
        name = _whitening_name(content)
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
    masses = statistics.masses._asdict() if statistics.masses else None
    return {"digest": statistics.digest, "whitening": name, "masses": masses}


def _whitening_name(content: bytes) -> str:
    return f"whitening-{hashlib.sha256(content).hexdigest()[:12]}.safetensors"


def _read_index(folder: Path) -> dict[str, Any]:
    path = folder / INDEX
    if not path.is_file():
        raise FileNotFoundError(f"{folder} holds no saved scorer: there is no {INDEX} in it.")
    try:
        index = json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    require_format(index, _FORMAT, _VERSION, path)
    return index


def _checksum(index: dict[str, Any]) -> str:
    """Hash what was fitted, which the signature names but cannot check."""
    return digest(json.dumps([index["statistics"], index["parses"]]))


def recipe_for(preset: str | Path, options: dict[str, Any]) -> Recipe:
    """Check a preset or a saved folder and its options, without loading a model."""
    recipe = _read_scorer(Path(preset))[0] if _is_folder(preset) else Recipe(str(preset), {})
    return recipe.with_options(options)


def engine_for(preset: str | Path, options: dict[str, Any]) -> Engine:
    """Open a preset or a saved folder, with these options laid over it."""
    if _is_folder(preset):
        return open_scorer(Path(preset), options)
    return open_engine(recipe_for(preset, options))


def open_scorer(folder: Path, options: dict[str, Any]) -> Engine:
    """Open a saved scorer, with these options laid over it."""
    recipe, saved_signature = _read_scorer(folder)
    engine = open_engine(recipe.with_options(options))
    if migrate.is_of_earlier_method(saved_signature):
        carried = " Its calibration was carried over; check its decisions, or fit it again."
        warn(
            f"The scorer in {folder} was saved under an earlier method, and now scores by today's."
            f"{carried if recipe.calibration else ''} Save it again to end this notice. Its "
            f"signature was {saved_signature} and is now {engine.signature()}"
        )
    return engine


def _is_folder(preset: str | Path) -> bool:
    return str(preset) not in PRESETS and Path(preset).is_dir()


def _read_scorer(folder: Path) -> tuple[Recipe, str]:
    """Return a folder's recipe, and the signature that it was saved under."""
    stored = _read_index(folder)
    try:
        if migrate.has_checksum(stored) and stored["checksum"] != _checksum(stored):
            raise ValueError(f"{folder / INDEX} is damaged: its checksum differs.")
        migrate.refuse_later_method(stored["signature"], folder)
        index = migrate.scorer_index(stored)
        model, calibration = index["model"], index["calibration"]
        if calibration:
            coefficients = tuple(calibration["coefficients"])
            calibration = Calibration(**calibration | {"coefficients": coefficients})
        statistics = index["statistics"] and _read_statistics(folder, index["statistics"])
        fingerprints_of = migrate.fingerprinting_of(stored)
        recipe = Recipe(
            index["preset"],
            _options_in(folder, index),
            statistics,
            calibration,
            SavedModel(model["fingerprint"], model["label"], fingerprints_of),
            entailment=index.get("entailment"),
        )
        return recipe, stored["signature"]
    except (KeyError, TypeError) as error:
        raise ValueError(f"{folder / INDEX} is damaged: {error!r}") from None


def _options_in(folder: Path, index: dict[str, Any]) -> dict[str, Any]:
    """Only the options that are saved are read, so a file cannot switch on remote code."""
    model, saved = index["model"], index["settings"]
    names = Settings().signed().keys() - {"model"} | {"long_texts"}
    options = {name: saved[name] for name in names & saved.keys()}
    if options["fusion"] == "structure-only":  # it refuses word options that are spelled out
        implied = vars(PRESETS[index["preset"]]) | {"structure_weight": 1}
        options = {name: value for name, value in options.items() if value != implied[name]}
    return options | {
        "model": str(folder / model["folder"]) if "folder" in model else model["name"],
        "revision": model.get("commit") or model.get("revision"),
        "subfolder": model.get("subfolder"),
        "parses": index["parses"],
    }


def _read_statistics(folder: Path, entry: dict[str, Any]) -> Statistics:
    whitening = None
    if entry["whitening"]:
        content = (folder / Path(entry["whitening"]).name).read_bytes()
        if _whitening_name(content) != entry["whitening"]:
            raise ValueError(f"{folder / entry['whitening']} is damaged: its checksum differs.")
        whitening = Whitening(**{name: array.copy() for name, array in load(content).items()})
    masses = MassTable(**entry["masses"]) if entry["masses"] else None
    return Statistics(masses, whitening, entry["digest"])
