"""A scorer as a folder: `wsmd.json`, and beside it any whitening and any model of its own."""

import hashlib
import json
import shutil
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from safetensors.numpy import load, save

from ..atomic import replacing
from ..methods import Method
from ..reading import Statistics
from ..reading.whitening import Whitening
from ..scoring.calibration import Calibration
from ..scoring.recipe import Recipe
from ..settings import PRESETS, Head, Settings, digest
from ..settings.releases import preset_of_version
from ..settings.versions import BEFORE_THEY_EXISTED
from ..text.corpus_masses import MassTable
from . import require_format

INDEX = "wsmd.json"
_FORMAT, _VERSION = "wsmd-scorer", 2


def write_scorer(folder: Path, recipe: Recipe, method: Method, holds_model: bool) -> None:
    """Files are named for their content and the index comes last: a failed save loses nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    replaced = _files_of(folder)
    statistics, calibration = recipe.statistics, recipe.calibration
    index: dict[str, Any] = {
        "format": _FORMAT,
        "format_version": _VERSION,
        "signature": recipe.signature(method),
        "preset": recipe.preset,
        "settings": _stored_settings(recipe.settings, method.heads),
        "model": _write_model(folder, recipe, method, holds_model),
        "parses": recipe.parses.parses if recipe.parses else None,
        "calibration": calibration._asdict() if calibration else None,
        "statistics": _write_statistics(folder, statistics) if statistics else None,
    }
    if classifier := method.classifier:
        source = Path(classifier.name)
        name = index["settings"]["entailment_model"] = (
            str(source.resolve()) if source.is_dir() else classifier.name
        )
        commit = (recipe.entailment or {}).get("commit")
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


def _stored_settings(settings: Settings, heads: tuple[Head, ...]) -> dict[str, Any]:
    """All that decides a score is spelled out, so that later defaults cannot change it."""
    signed = {option.name for option in fields(settings) if option.metadata["signed"]}
    stored = {name: value for name, value in asdict(settings).items() if name in signed - {"model"}}
    return stored | {"layers": None, "heads": heads or None, "long_texts": settings.long_texts}


def _write_model(folder: Path, recipe: Recipe, method: Method, holds_model: bool) -> dict[str, Any]:
    encoder, settings = method.encoder, recipe.settings
    entry: dict[str, Any] = {
        "name": encoder.name,
        "fingerprint": encoder.fingerprint,
        "label": recipe.model_label or encoder.label,
    }
    source = Path(encoder.name).resolve()
    lent = "tokenizer" in recipe.options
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
    is_folder = str(preset) not in PRESETS and Path(preset).is_dir()
    recipe = read_scorer(Path(preset)) if is_folder else Recipe(str(preset), {})
    return recipe.with_options(options)


def read_scorer(folder: Path) -> Recipe:
    index = _read_index(folder)
    try:
        if index["format_version"] > 1 and index["checksum"] != _checksum(index):
            raise ValueError(f"{folder / INDEX} is damaged: its checksum differs.")
        model, calibration = index["model"], index["calibration"]
        # Only the stored names are read: a file cannot switch on remote code.
        names = _stored_settings(Settings(), ())
        stored = {**BEFORE_THEY_EXISTED, **index["settings"]}
        options = {name: stored[name] for name in names}
        preset = preset_of_version(index["preset"], options["method_version"])
        if options["fusion"] == "structure-only":
            options = _without_preset_values(options, preset)
        options["model"] = str(folder / model["folder"]) if "folder" in model else model["name"]
        options["revision"] = model.get("commit") or model.get("revision")
        options["subfolder"] = model.get("subfolder")
        options["parses"] = index["parses"]
        if calibration:
            coefficients = tuple(calibration["coefficients"])
            calibration = Calibration(**calibration | {"coefficients": coefficients})
        statistics = _read_statistics(folder, index["statistics"]) if index["statistics"] else None
        return Recipe(
            preset,
            options,
            statistics,
            calibration,
            model["fingerprint"],
            model["label"],
            entailment=index.get("entailment"),
            is_first_release=index["format_version"] == 1,
        )
    except (KeyError, TypeError) as error:
        raise ValueError(f"{folder / INDEX} is damaged: {error!r}") from None


def _without_preset_values(options: dict[str, Any], preset: str) -> dict[str, Any]:
    """Structure alone refuses word options that are spelled out."""
    implied = {**asdict(PRESETS[preset]), "structure_weight": None, "sentence_weight": None}
    return {name: value for name, value in options.items() if value != implied[name]}


def _read_statistics(folder: Path, entry: dict[str, Any]) -> Statistics:
    whitening = None
    if entry["whitening"]:
        content = (folder / Path(entry["whitening"]).name).read_bytes()
        if _whitening_name(content) != entry["whitening"]:
            raise ValueError(f"{folder / entry['whitening']} is damaged: its checksum differs.")
        whitening = Whitening(**{name: array.copy() for name, array in load(content).items()})
    masses = MassTable(**entry["masses"]) if entry["masses"] else None
    return Statistics(masses, whitening, entry["digest"])
