"""Finds a model by name, folder or object, and loads each only once."""

import json
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers

from ..plumbing.notices import warn
from .classifier import Classifier
from .encoder import Encoder
from .hub import adapter_source, cache_first, cache_knows, without_telemetry
from .options import ClassifierOptions, ModelOptions
from .tokens import lower_casing, require_vocabulary
from .twin import text_encoder_of

_in_use: weakref.WeakValueDictionary[tuple[Any, ...], Any] = weakref.WeakValueDictionary()
_loading = threading.Lock()
_EFFICIENT_LOADING = "FSDP_CPU_RAM_EFFICIENT_LOADING"
_SENTENCE_CONFIG = "sentence_bert_config.json"


def _after_fork() -> None:
    global _loading
    _loading = threading.Lock()
    torch.set_num_threads(1)  # OpenMP's threads do not survive a fork; waiting on them hangs


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def open_encoder(options: ModelOptions, model: Any = None, tokenizer: Any = None) -> Encoder:
    """Return the encoder of a loaded `model`, or else the one that `options` names."""
    name = str(options.model)
    if options.subfolder and model is not None:
        raise ValueError("subfolder has no effect on a loaded model.")
    if options.revision and (model is not None or Path(name).is_dir()):
        raise ValueError("revision has no effect unless model is a Hub name.")
    device = _check_device(options.device)
    if model is not None:
        if not isinstance(model, torch.nn.Module) or not hasattr(model, "config"):
            raise TypeError(
                "model must be a Hub name, a folder or a transformers model, not "
                f"{type(model).__name__}. For a SentenceTransformer, use "
                "wsmd_metric.sentence_transformers.WSMDModel."
            )
        if tokenizer is None:
            raise ValueError("A loaded model needs its tokenizer: pass tokenizer=...")
        return Encoder(model, tokenizer, name, device, options.dtype)
    device = device or _default_device()
    version = _version_of(name, options.subfolder), options.revision, _lower_cases(options)
    key = (version, options.trust_remote_code, device, options.dtype)
    with _loading:
        encoder = _in_use.get(key) if tokenizer is None else None
        if encoder is None:
            model, own_tokenizer = _load_encoder(name, options, with_tokenizer=tokenizer is None)
            encoder = Encoder(
                model.to(device), own_tokenizer or tokenizer, name, device, options.dtype
            )
            if tokenizer is None:
                _in_use[key] = encoder
    return encoder


def open_classifier(
    options: ClassifierOptions, device: str, revision: str | None = None
) -> Classifier:
    """Return the entailment model that `options` names."""
    name, remote = str(options.entailment_model), options.trust_remote_code
    if options.entailment_revision and Path(name).is_dir():
        raise ValueError("entailment_revision has no effect unless entailment_model is a Hub name.")
    revision = options.entailment_revision or revision
    key = (Classifier, _version_of(name), revision, remote, device, options.dtype)
    with _loading:
        classifier = _in_use.get(key)
        if classifier is None:
            kind = transformers.AutoModelForSequenceClassification
            model, tokenizer, missing = _load(
                kind, name, _source(options) | {"revision": revision, "subfolder": ""}
            )
            _require_a_sequence_classifier(model, name)
            classifier = Classifier(model, tokenizer, name, device, options.dtype)
            if missing:
                raise _random_weights(name, min(missing))
            _in_use[key] = classifier
    return classifier


def _require_a_sequence_classifier(model: Any, name: str) -> None:
    """A token classifier's head has the same shape, and would load without a complaint."""
    for trained_as in getattr(model.config, "architectures", None) or ():
        if trained_as.endswith(("TokenClassification", "QuestionAnswering", "MultipleChoice")):
            raise ValueError(
                f"entailment_model {name!r} is a {trained_as}. It must be a sequence classifier."
            )


def _check_device(device: str | None) -> str | None:
    """Return the device with its index. A bare "cuda" would move when a trainer sets one."""
    if device is None:
        return None
    try:
        return str(torch.empty(0, device=device).device)
    except (AssertionError, RuntimeError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"device {device!r} is not available here: {reason}") from None


def _default_device() -> str:
    if not torch.cuda.is_available():
        return "cpu"
    try:
        return str(_check_device("cuda"))
    except ValueError as error:  # as in a worker that was forked from a process that uses CUDA
        warn(f"The encoder runs on the CPU, since {error}")
        return "cpu"


def _version_of(name: str, subfolder: str | None = None) -> Any:
    """A folder that was written to since it was loaded is another model."""
    if not Path(name).is_dir():
        return name, subfolder
    files = Path(name, subfolder or "").resolve().iterdir()
    return frozenset((path, path.stat().st_mtime_ns) for path in files)


def _source(options: ModelOptions) -> dict[str, Any]:
    names = "revision", "trust_remote_code", "token", "cache_dir", "local_files_only"
    return {name: getattr(options, name) for name in names} | {"subfolder": options.subfolder or ""}


def _load(
    kind: Any, name: str, source: dict[str, Any], with_tokenizer: bool = True, **more: Any
) -> tuple[Any, Any, set[str]]:
    """Return the model, its tokenizer, and the weights that its files lack."""

    def load_tokenizer(**where: Any) -> Any:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **where)
        require_vocabulary(tokenizer, name)  # a cache may hold the weights alone
        return tokenizer

    def load(**where: Any) -> Any:
        return kind.from_pretrained(
            name,
            dtype=torch.float32,
            output_loading_info=True,
            adapter_kwargs=adapter_source(where["local_files_only"], where["cache_dir"]),
            **where,
            **more,
        )

    with _quietly(), _outside_any_trainer():
        try:
            model, report = cache_first(load, source)
        except (OSError, ValueError) as error:
            version = f" at revision {source['revision']}" if source["revision"] else ""
            cause = f"Cannot load model {name!r}{version} as a folder or a Hub name: {error}"
            raise OSError(cause) from error
        tokenizer = cache_first(load_tokenizer, source) if with_tokenizer else None
    return model, tokenizer, set(report["missing_keys"])


def _load_encoder(name: str, options: ModelOptions, with_tokenizer: bool) -> tuple[Any, Any]:
    source = name, _source(options), with_tokenizer
    model, tokenizer, missing = _load(transformers.AutoModel, *source, attn_implementation="eager")
    used = {id(weight) for weight in text_encoder_of(model).parameters()}
    for key, weight in model.named_parameters():
        if key in missing and id(weight) in used and "pooler" not in key:
            raise _random_weights(name, key)
    if tokenizer and _lower_cases(options):
        tokenizer = lower_casing(tokenizer)
    return model, tokenizer


def _lower_cases(options: ModelOptions) -> bool:
    """Tell whether the model is one of sentence-transformers that sets `do_lower_case`."""
    name = str(options.model)
    if Path(name).is_dir():
        config = Path(name, options.subfolder or "", _SENTENCE_CONFIG)
        return config.is_file() and bool(json.loads(config.read_text()).get("do_lower_case"))
    source = {key: value for key, value in _source(options).items() if key != "trust_remote_code"}
    return options.follows_hub_lower_casing and _hub_model_lower_cases(name, **source)


@cache
def _hub_model_lower_cases(name: str, **source: Any) -> bool:
    file = Path(source["subfolder"], _SENTENCE_CONFIG).as_posix()
    try:
        if cache_knows(name, file, source["cache_dir"], source["revision"]):
            source |= {"local_files_only": True}
        with without_telemetry():
            config = transformers.utils.cached_file(name, _SENTENCE_CONFIG, **source)
    except (OSError, ValueError):  # most models have none, and loading reports any other fault
        return False
    return bool(config and json.loads(Path(config).read_text()).get("do_lower_case"))


def _random_weights(name: str, key: str) -> ValueError:
    return ValueError(f"Model {name!r} has no weights for {key}; its scores would be random.")


@contextmanager
def _outside_any_trainer() -> Iterator[None]:
    """FSDP would give real weights only to the first rank, and ZeRO-3 a part of them to each."""
    efficient = os.environ.pop(_EFFICIENT_LOADING, None)
    deepspeed: Any = sys.modules.get("transformers.integrations.deepspeed")
    partitioning = getattr(deepspeed, "_hf_deepspeed_config_weak_ref", None)
    if partitioning:
        deepspeed.unset_hf_deepspeed_config()
    try:
        yield
    finally:
        if partitioning:
            deepspeed._hf_deepspeed_config_weak_ref = partitioning
        if efficient is not None:
            os.environ[_EFFICIENT_LOADING] = efficient


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the loading bar and the report on unused task heads."""
    logging = transformers.utils.logging
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    hide_bars = had_bars and not os.isatty(2)  # a terminal still shows downloads
    if hide_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if hide_bars:
            logging.enable_progress_bar()
