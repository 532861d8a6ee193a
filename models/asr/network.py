"""Whisper's encoder and decoder in torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..runtime.recording import recorded
from .byte_tables import packed, product
from .merging import merged
from .weights import Layer, Weights

_Pair = tuple[Tensor, Tensor]
_MAX_EXPONENT = 75  # bfloat16 ends at 88, and the scores of Whisper base and small at about 55


class Encoded(NamedTuple):
    """One window of sound."""

    states: Tensor
    sizes: Tensor
    """How many steps each state stands for."""


@dataclass(slots=True)
class DecoderState:
    """Keys and values for each layer, shaped (windows, heads, positions, head size)."""

    sound: list[_Pair]
    """Its keys are transposed. On a CPU both may be packed into bytes."""
    text: list[_Pair]
    bias: Tensor
    """The logarithm of each sound state's size, so that it draws as much attention as its steps would have."""
    ancestry: Tensor
    """Which of the text's positions each beam descends from. All beams share one cache, so none is ever copied."""
    length: int = 0

    def descend(self, parents: Tensor) -> None:
        """Let each beam go on from another."""
        self.ancestry[:] = self.ancestry.take_along_dim(parents[:, None, :, None], 2)

    def keep(self, rows: list[int]) -> None:
        """Drop the other windows, in place. Each row must stay where it is, or come from past the last one kept."""

        def kept(tensor: Tensor) -> Tensor:
            for place, row in enumerate(rows):
                if place != row:
                    tensor[place] = tensor[row]
            return tensor[: len(rows)]

        self.sound, self.text = ([(kept(k), kept(v)) for k, v in cache] for cache in (self.sound, self.text))
        self.bias, self.ancestry = kept(self.bias), kept(self.ancestry)


class _Attention(NamedTuple):
    norm: Layer
    entry: Layer
    """Gives the queries; in self-attention, the keys and values beside them."""
    exit: Layer


class _Block(NamedTuple):
    attention: _Attention
    norm: Layer
    widen: Layer
    narrow: Layer

    def fed_forward(self, x: Tensor) -> Tensor:
        return x + self.narrow(functional.gelu(self.widen(self.norm(x))))


class WhisperNetwork:
    def __init__(
        self, config: Mapping[str, Any], weights: Weights, kept_shares: Mapping[int, float], *, records: bool
    ) -> None:
        """`kept_shares` gives, by encoder layer, the share of a window's steps that is left after merging there."""

        def norm(name: str) -> Layer:
            weight, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
            return lambda x: functional.layer_norm(x, weight.shape, weight, bias)

        def dense(*names: str) -> Layer:
            return weights.dense(*names, few_rows=names[0].startswith("model.decoder"))

        def attention(name: str, parts: str) -> _Attention:
            entry = dense(*(f"{name}.{part}_proj" for part in parts))
            return _Attention(norm(f"{name}_layer_norm"), entry, dense(f"{name}.out_proj"))

        def block(name: str) -> _Block:
            feeding = norm(f"{name}.final_layer_norm"), dense(f"{name}.fc1"), dense(f"{name}.fc2")
            return _Block(attention(f"{name}.self_attn", "qkv"), *feeding)

        encoder, decoder = (
            [f"model.{side}.layers.{index}" for index in range(config[f"{side}_layers"])]
            for side in ("encoder", "decoder")
        )
        self._heads: int = config["encoder_attention_heads"]
        self._size: int = config["d_model"] // self._heads
        self._aligning_heads: list[tuple[int, int]] = config["alignment_heads"]
        self._kept_shares = kept_shares
        self._convolutions = [
            (weights[f"model.encoder.conv{number}.weight"], weights[f"model.encoder.conv{number}.bias"])
            for number in (1, 2)
        ]
        self._sound_positions = weights["model.encoder.embed_positions.weight"]
        self._encoder, self._encoder_norm = list(map(block, encoder)), norm("model.encoder.layer_norm")
        self._embedding = weights.embedding()
        self._text_positions = weights["model.decoder.embed_positions.weight"]
        self._decoder, self._decoder_norm = list(map(block, decoder)), norm("model.decoder.layer_norm")
        self._listening = [attention(f"{name}.encoder_attn", "q") for name in decoder]
        self._sound_entries = [weights.dense(*(f"{name}.encoder_attn.{p}_proj" for p in "kv")) for name in decoder]
        self._output, self._in_integers = weights.output_layer(), weights.are_integers
        self.device, self.dtype = self._text_positions.device, self._text_positions.dtype
        self._records = records
        if self.device.type == "cuda":
            torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every number of windows

    def encode(self, features: Tensor) -> Encoded:
        """One window at a time, which stays in a CPU's cache and is already enough to fill a GPU."""
        x = features[None]
        for stride, (weight, bias) in enumerate(self._convolutions, 1):
            x = functional.gelu(torch.conv1d(x, weight, bias, stride, 1))
        steps = x.shape[2]
        x, sizes = (x[0].T + self._sound_positions[:steps]).contiguous(), torch.ones(steps, device=self.device)
        for layer, block in enumerate(self._encoder):
            bias = sizes.log().to(x.dtype) if len(x) < steps else None
            queries, keys, values = self._split(block.attention.entry(block.attention.norm(x)))
            x = x + block.attention.exit(_joined(_attend_all(queries, keys, values, bias)))
            if layer in self._kept_shares:
                x, sizes = merged(x, block.norm(x), sizes, round(self._kept_shares[layer] * steps))
            x = block.fed_forward(x)
        return Encoded(self._encoder_norm(x), sizes)

    def start(self, windows: list[Encoded], max_tokens: int, beams: int) -> DecoderState:
        sizes = pad_sequence([window.sizes for window in windows], batch_first=True)

        def stored(entry: Layer, states: Tensor) -> _Pair:
            keys, values = self._split(functional.pad(entry(states), (0, 0, 0, sizes.shape[1] - len(states))))
            return (packed(keys.mT), packed(values)) if self._in_integers else (keys, values)

        def projected(entry: Layer) -> _Pair:
            keys, values = map(torch.stack, zip(*(stored(entry, states) for states, _ in windows), strict=True))
            return keys if self._in_integers else keys.mT, values

        bias = sizes.log().to(self.dtype)[:, None, None]
        return self.unwritten(list(map(projected, self._sound_entries)), bias, max_tokens, beams)

    def unwritten(self, sound: list[_Pair], bias: Tensor, max_tokens: int, beams: int) -> DecoderState:
        """A state with no text yet."""
        windows, slots = len(bias), max_tokens * beams
        dtype = torch.float32 if self.dtype == torch.bfloat16 else self.dtype
        text = [self._blank(windows, slots, dtype) for _ in self._decoder]
        ancestry = torch.zeros(windows, 1, beams, slots, dtype=torch.bool, device=self.device)
        return DecoderState(sound, text, bias, ancestry)

    def step(self, tokens: Tensor, state: DecoderState) -> Sequence[Tensor]:
        """Feed a token to each beam of each window. Gives the next logits, and the aligning heads' attention."""
        position, state.length = torch.tensor([state.length], device=self.device), state.length + 1
        return self._step(tokens, position, state, state.length * tokens.shape[1])

    def stepping(self, state: DecoderState) -> Callable[[Tensor], Sequence[Tensor]]:
        """For many steps. One recording serves for all, since it takes in dropped windows and unwritten positions."""
        if not self._records:
            return partial(self.step, state=state)
        windows, _, beams, slots = state.ancestry.shape
        latest = torch.zeros(windows, beams, dtype=torch.int64, device=self.device)
        position = torch.tensor([state.length], device=self.device)
        run = recorded(partial(self._step, latest, position, replace(state), slots), self.device)

        def step(tokens: Tensor) -> Sequence[Tensor]:
            latest[: len(tokens)] = tokens
            position.fill_(state.length)
            state.length += 1
            return [result[: len(tokens)] for result in run()]

        return step

    def _step(self, tokens: Tensor, position: Tensor, state: DecoderState, reach: int) -> Sequence[Tensor]:
        """Only the text's first `reach` positions are read."""
        beams, attentions = torch.arange(tokens.shape[1], device=self.device), []
        new = position * len(beams) + beams
        state.ancestry.index_copy_(3, new, (beams[:, None] == beams).expand(len(tokens), 1, -1, -1))
        x = self._embedding(tokens) + self._text_positions[position]
        layers = zip(self._decoder, self._listening, state.text, state.sound, strict=True)
        for block, listening, text, sound in layers:
            query, *written = self._split(block.attention.entry(block.attention.norm(x)).to(text[0].dtype))
            keys, values = (
                cache.index_copy_(2, new, part)[:, :, :reach] for cache, part in zip(text, written, strict=True)
            )
            mixed = functional.scaled_dot_product_attention(query, keys, values, state.ancestry[..., :reach])
            x = x + block.attention.exit(_joined(mixed.to(self.dtype)))
            (query,) = self._split(listening.entry(listening.norm(x)))
            attentions.append(torch.add(state.bias, product(query, sound[0]), alpha=self._size**-0.5).softmax(-1))
            x = block.fed_forward(x + listening.exit(_joined(product(attentions[-1], sound[1]).to(self.dtype))))
        aligning = torch.stack([attentions[layer][:, head] for layer, head in self._aligning_heads], 2)
        return self._output(self._decoder_norm(x)).float(), aligning

    def _blank(self, windows: int, positions: int, dtype: torch.dtype) -> _Pair:
        """A CPU takes up the memory only as it is written. A recording reads it before then."""
        blank = torch.zeros if self._records else torch.empty
        keys, values = blank(2, windows, self._heads, positions, self._size, dtype=dtype, device=self.device)
        return keys, values

    def _split(self, x: Tensor) -> tuple[Tensor, ...]:
        """Each of the parts that lie side by side, with the heads before the positions."""
        return x.unflatten(-1, (-1, self._heads, self._size)).transpose(-4, -2).unbind(-3)


def _joined(heads: Tensor) -> Tensor:
    return heads.transpose(-3, -2).flatten(-2)


def _attend_all(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
    if queries.dtype == torch.bfloat16:
        # The fused CPU kernel makes no use of bfloat16 instructions; a head at a time does, and stays in the cache.
        # A column of ones adds up the weights, which spares two of softmax's three passes.
        scaled, counted = queries * queries.shape[-1] ** -0.5, functional.pad(values, (0, 1), value=1)
        heads = zip(scaled, keys.contiguous(), counted, strict=True)
        sums = torch.stack([functional.linear(q, k, bias).exp_() @ v for q, k, v in heads])
        if sums[..., -1].log().abs().max() < _MAX_EXPONENT:
            return sums[..., :-1] / sums[..., -1:]
    mask = None if bias is None else bias[None]
    return functional.scaled_dot_product_attention(queries[None], keys[None], values[None], mask)[0]
