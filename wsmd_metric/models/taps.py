"""Reads hidden states and attention from inside any model, and stops it early.

Architectures name their parts differently, so none is named here. One probe run asks the model
for all its outputs and notes which module call first produced each. Later runs listen at those
calls and leave the model once they have what they need.
"""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import ExitStack
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

import torch

Output = tuple[str, int]  # "hidden_states" or "attentions", and a layer
_NO_ATTENTION = "This model gives no n × n attention matrices, which WSMD needs."


class _Place(NamedTuple):
    module: str
    call: int  # ALBERT calls one module for every layer
    position: int  # in the module's output


class _Finished(BaseException):
    """Not an `Exception`, so that no model's own handler takes it."""


_listener: ContextVar[Callable[[str, Any], None] | None] = ContextVar("listener", default=None)


def _report(name: str, module: Any, args: Any, output: Any) -> None:
    listener = _listener.get()
    if listener:
        listener(name, output)


class Taps:
    def __init__(self, model: Any, probe: dict[str, torch.Tensor]) -> None:
        self._model = model
        hooks = {
            name: module.register_forward_hook(partial(_report, name))
            for name, module in model.named_modules()
        }
        try:
            seen, result = self._record(probe, output_attentions=True, output_hidden_states=True)
        except TypeError as error:
            raise ValueError(f"{_NO_ATTENTION} Asking for them failed: {error}") from error
        expected = _outputs_of(result, tokens=probe["input_ids"].shape[1])
        self.layers = len(result.attentions)
        self.heads, self.width = result.attentions[0].shape[1], result.hidden_states[0].shape[-1]
        # Unasked, a model keeps no layer's attention alive, so long texts need far less memory.
        self._request: dict[str, bool] = {}
        self._places = _locate(expected, self._record(probe)[0])
        if len(self._places) < len(expected):
            self._request, self._places = {"output_attentions": True}, _locate(expected, seen)
        for name in hooks.keys() - {place.module for place in self._places.values()}:
            hooks[name].remove()

    def read(
        self,
        batch: dict[str, torch.Tensor],
        wanted: Collection[Output],
        keep: Callable[[Output, torch.Tensor], torch.Tensor],
        gradients: bool = False,
    ) -> dict[Output, torch.Tensor]:
        """Run until all `wanted` are made. `keep` copies the part of each that is needed."""
        if any(output not in self._places for output in wanted):
            result = self._run(
                batch, None, gradients, output_attentions=True, output_hidden_states=True
            )
            return {output: keep(output, result[output[0]][output[1]]) for output in wanted}
        found: dict[Output, torch.Tensor] = {}
        calls: Counter[str] = Counter()

        def listen(name: str, produced: Any) -> None:
            for output in wanted:
                place = self._places[output]
                if place.module == name and place.call == calls[name]:
                    found[output] = keep(output, _as_tuple(produced)[place.position])
            calls[name] += 1
            if len(found) == len(wanted):
                raise _Finished

        self._run(batch, listen, gradients, **self._request)
        return found

    def _record(
        self, probe: dict[str, torch.Tensor], **request: bool
    ) -> tuple[dict[_Place, torch.Tensor], Any]:
        seen: dict[_Place, torch.Tensor] = {}
        calls: Counter[str] = Counter()

        def listen(name: str, produced: Any) -> None:
            for position, value in enumerate(_as_tuple(produced)):
                if isinstance(value, torch.Tensor):
                    seen[_Place(name, calls[name], position)] = value.clone()
            calls[name] += 1

        return seen, self._run(probe, listen, False, **request)

    def _run(
        self, batch: dict[str, torch.Tensor], listen: Any, gradients: bool, **request: bool
    ) -> Any:
        token = _listener.set(listen)
        try:
            with ExitStack() as modes:
                if not gradients:  # training runs under its caller's modes
                    modes.enter_context(torch.inference_mode())
                    modes.enter_context(
                        torch.autocast(batch["input_ids"].device.type, enabled=False)
                    )
                return self._model(**batch, **request, return_dict=True)
        except _Finished:
            return None
        finally:
            _listener.reset(token)


def _as_tuple(produced: Any) -> tuple[Any, ...]:
    return produced if isinstance(produced, tuple) else (produced,)


def _outputs_of(result: Any, tokens: int) -> dict[Output, torch.Tensor]:
    attentions = getattr(result, "attentions", None)
    if not attentions or any(
        layer is None or layer.ndim != 4 or layer.shape[2:] != (tokens, tokens)
        for layer in attentions
    ):
        raise ValueError(_NO_ATTENTION)
    outputs = {
        (kind, layer): value
        for kind in ("hidden_states", "attentions")
        for layer, value in enumerate(result[kind])
    }
    require_finite(*outputs.values())
    return outputs


def require_finite(*tensors: torch.Tensor) -> None:
    if not all(tensor.sum(dtype=torch.float32).isfinite() for tensor in tensors):
        raise ValueError(
            "The model gave NaN or infinity. Its weights may be damaged, or its dtype too narrow."
        )


def _locate(
    expected: dict[Output, torch.Tensor], seen: dict[_Place, torch.Tensor]
) -> dict[Output, _Place]:
    places: dict[Output, _Place] = {}
    for output, value in expected.items():
        equal = (
            place
            for place, other in seen.items()
            if other.dtype == value.dtype and torch.equal(other, value)
        )
        place = next((place for place in equal if place not in places.values()), None)
        if place:
            places[output] = place
    return places
