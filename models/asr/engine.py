"""Whisper's beam search. Token times come from the attention of that same pass."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...records import Floats
from ..runtime.device import Device, cpu_has_bfloat16
from ..runtime.recording import fetched
from .network import DecoderState, Encoded, WhisperNetwork
from .requests import MAX_TOKENS, Decoded, Request, loop_start
from .weights import Weights

BEAMS = 2
"""A second beam recovers from one wrong turn, which is how most misheard names begin, for little more time."""
_LOOP_CHECK_STEPS = 8
_MAX_POSITIONS = MAX_TOKENS + 8  # with the prompt
_FOCUS_STEPS = 10  # either side of a token


class _Step(NamedTuple):
    """One step of one window's search, with an entry for each beam."""

    parents: list[int]
    tokens: list[int]
    probabilities: list[float]
    attentions: Tensor
    """By parent."""


class Started(NamedTuple):
    """Windows after the decoder's first step, which is the same for every prompt and tells the language."""

    state: DecoderState
    first_logits: Tensor
    sizes: list[Tensor]


def float_type(device: Device) -> torch.dtype:
    bfloat16 = not device.through_torch and cpu_has_bfloat16()
    return torch.float16 if device.half else torch.bfloat16 if bfloat16 else torch.float32


class Engine:
    out_of_memory: type[Exception] = torch.OutOfMemoryError

    def __init__(self, folder: Path, weights: Path, device: Device, kept_shares: Mapping[int, float]) -> None:
        torch.set_num_threads(device.threads)
        dtype = float_type(device)
        self.batch_size = 16 if device.is_gpu else 8
        self.encoder_threads = 2 if device.threads == 1 and not device.is_gpu else 1
        """How many windows to encode at once. The second takes up a core that other workers leave idle."""
        config, settings = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "generation_config")
        )
        self._network = WhisperNetwork(
            config | settings, Weights(weights, torch.device(device.name), dtype), kept_shares, records=device.records
        )
        self._start: int = settings["decoder_start_token_id"]
        self._end: int = settings["eos_token_id"]
        self._no_speech: int = settings["no_timestamps_token_id"] - 1
        self._languages: dict[str, int] = settings["lang_to_id"]
        self._banned = self._tensor(settings["suppress_tokens"])
        self._banned_first = self._tensor(settings["begin_suppress_tokens"])

    @torch.inference_mode()
    def encode(self, features: Floats) -> Encoded:
        return self._network.encode(torch.from_numpy(features).to(self._network.device, self._network.dtype))

    @torch.inference_mode()
    def start(self, windows: list[Encoded]) -> Started:
        network = self._network
        state = network.start(windows, _MAX_POSITIONS, BEAMS)
        logits, _ = network.step(self._tensor([[self._start] * BEAMS] * len(windows)), state)
        return Started(state, logits[:, 0], [window.sizes for window in windows])

    def languages(self, started: Started) -> list[dict[str, float]]:
        """For each window, the probability of each language."""
        return self._as_languages(started.first_logits)

    @torch.inference_mode()
    def passage_languages(self, started: Started, ends: Sequence[Sequence[int]]) -> list[list[dict[str, float]]]:
        """Likewise for the passages of each window, which end at these steps. Each is a beam that hears only itself."""
        state, most = started.state, max(map(len, ends))
        bias = state.bias.repeat(1, 1, most, 1)
        for row, (sizes, own) in enumerate(zip(started.sizes, ends, strict=True)):
            reached = sizes.cumsum(0)
            for beam, (start, end) in enumerate(pairwise([0, *own])):
                bias[row, 0, beam, : len(sizes)].masked_fill_((reached < start) | (reached - sizes > end), -torch.inf)
        tokens = self._tensor([[self._start] * most] * len(ends))
        logits, _ = self._network.step(tokens, self._network.unwritten(state.sound, bias, 1, most))
        return [self._as_languages(rows[: len(own)]) for rows, own in zip(logits, ends, strict=True)]

    def _as_languages(self, logits: Tensor) -> list[dict[str, float]]:
        rows = logits[:, list(self._languages.values())].softmax(-1).tolist()
        return [{token.strip("<|>"): p for token, p in zip(self._languages, row, strict=True)} for row in rows]

    @torch.inference_mode()
    def decode(self, started: Started, requests: Sequence[Request]) -> list[Decoded]:
        state, first_logits, sizes = started
        prompts = self._tensor([request.prompt for request in requests])[..., None].expand(-1, -1, BEAMS)
        advance = self._network.stepping(state)
        for column in prompts.unbind(1)[1:-1]:
            advance(column)
        latest, active = prompts[:, -1], list(range(len(requests)))
        totals = torch.full_like(latest, -torch.inf, dtype=torch.float32)
        totals[:, 0] = 0
        steps: list[list[_Step]] = [[] for _ in requests]
        while active:
            logits, aligning = advance(latest)
            if state.length == prompts.shape[1]:
                logits.index_fill_(-1, self._banned_first, -torch.inf)
            parents, latest, chances, totals = self._extend(logits, totals)
            state.descend(parents)
            taken = map(_Step, *(each.tolist() for each in fetched([parents, latest, chances])), aligning)
            for window, step in zip(active, taken, strict=True):
                steps[window].append(step)
            going = [self._goes_on(steps[window], requests[window]) for window in active]
            if not all(going):
                rows = _compacted(going)
                state.keep(rows)
                active, latest, totals = [active[row] for row in rows], latest[rows], totals[rows]
        silences = first_logits.softmax(-1)[:, self._no_speech].tolist()
        return list(map(_best_path, steps, requests, sizes, silences))

    def _goes_on(self, steps: list[_Step], request: Request) -> bool:
        if len(steps) % _LOOP_CHECK_STEPS == 0:
            tokens = [step.tokens[beam] for step, beam in _leading_path(steps)]
            if loop_start(tokens[:-1]) is not None:
                return False
        return steps[-1].tokens[0] != self._end and len(steps) <= request.max_tokens

    def _extend(self, logits: Tensor, totals: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The next beams, best first: their parents, their tokens, those tokens' probabilities, and their totals."""
        logits.index_fill_(-1, self._banned, -torch.inf)
        scores, tokens = logits[..., : self._end + 1].log_softmax(-1).topk(BEAMS + 1)
        # Ending is cheaper than going on, so a search would end early. Only the leading beam's first choice may end.
        is_barred = tokens == self._end
        is_barred[:, 0, 0] = False
        candidates = (totals[..., None] + scores).masked_fill(is_barred, -torch.inf)
        candidates[:, 0, 0] += 1e6 * (tokens[:, 0, 0] == self._end)
        totals, chosen = candidates.flatten(1).topk(BEAMS)
        return (
            chosen // (BEAMS + 1),
            tokens.flatten(1).gather(1, chosen),
            scores.flatten(1).gather(1, chosen).exp(),
            totals,
        )

    def _tensor(self, values: list[int] | list[list[int]]) -> Tensor:
        return torch.tensor(values, dtype=torch.int64, device=self._network.device)


def _leading_path(steps: list[_Step]) -> list[tuple[_Step, int]]:
    """Each step, with its beam that the leading one descends from."""
    beam, path = 0, []
    for step in reversed(steps):
        path.append((step, beam))
        beam = step.parents[beam]
    return path[::-1]


def _best_path(steps: list[_Step], request: Request, sizes: Tensor, no_speech: float) -> Decoded:
    path = _leading_path(steps)
    attentions = torch.stack([step.attentions[step.parents[beam]] for step, beam in path])
    by_step = (attentions[..., : len(sizes)] / sizes).repeat_interleave(sizes.long(), -1)
    attention = by_step[..., : request.steps].float()
    attention = attention / attention.sum(-1, keepdim=True).clamp_min(1e-9)
    edges, shares = _token_starts(attention), attention.mean(1).cpu().numpy()
    near = [
        float(row[max(0, a - _FOCUS_STEPS) : b + _FOCUS_STEPS].sum())
        for row, a, b in zip(shares, edges, edges[1:], strict=False)
    ]
    written = path[:-1]  # the last token ends the text
    return Decoded(
        [step.tokens[beam] for step, beam in written],
        [step.probabilities[beam] for step, beam in written],
        edges,
        no_speech,
        near,
    )


def _compacted(going: list[bool]) -> list[int]:
    """The rows that go on, with those from the end moved into the gaps so that few need copying."""
    count = sum(going)
    spare = (row for row in range(count, len(going)) if going[row])
    return [row if going[row] else next(spare) for row in range(count)]


def _token_starts(attention: Tensor) -> list[int]:
    """Where each token starts on the best forward-only path through attention of shape (tokens, heads, steps)."""
    weights = (attention - attention.mean(0)) / attention.std(0, correction=0).clamp_min(1e-9)
    totals = np.pad(weights.mean(1).cpu().numpy().cumsum(1), ((0, 0), (1, 0)))
    best, gains = totals[0], []
    for total in totals[1:]:
        gains.append(best - total)
        best = total + np.maximum.accumulate(gains[-1])
    starts = [len(best) - 1]
    for gain in reversed(gains):
        starts.append(int(gain[: starts[-1] + 1].argmax()))
    return [0, *reversed(starts[1:])]
