"""From windows of sound to timed words."""

import json
import logging
import math
import platform
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import safetensors

from ...records import Floats, InputError, ModelError, Span, Word
from ..runtime.device import Device, cpu_features
from ..store.conversion import conversion
from ..store.graphs import runtime_versions
from ..store.model_store import ModelStore
from ..store.registry import Model
from ..voice.spectra import SAMPLE_RATE
from .languages import DOUBTFUL_FIT, LanguageChoice, Languages, rival_wins
from .requests import MAX_TOKENS, STEP_S, Decoded, Request, loop_start
from .spectrogram import log_mel
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from .engine import Engine, Started
    from .network import Encoded

log = logging.getLogger(__name__)

FULL_WINDOW_S = 30.0
LEAD_S = 0.4  # of silence: Whisper mishears words that start in a window's very first frames
WINDOW_S = FULL_WINDOW_S - LEAD_S
MIN_PADDING_S = 3
# Whisper's authors' test for text invented over music or noise: both must hold.
INVENTED_NO_SPEECH = 0.6
INVENTED_TOKEN_PROBABILITY = 0.37
MIN_RESUMED_S = 2.0
_SPACED_MARKS = ("?", "!", ":", ";", "%", "»", "...")  # French sets these apart from their word


@dataclass(frozen=True, slots=True)
class Shortcuts:
    """Work that a CPU is spared. A model gets only what it bears in `benchmarks/extractors/word_errors.py`."""

    shortest_s: float = FULL_WINDOW_S
    """What a short window is padded to. Whisper is trained on full ones."""
    kept_shares: dict[int, float] = field(default_factory=dict)
    """By encoder layer, the share of the steps that is left after merging."""


SHORTCUTS = {"openai/whisper-small": Shortcuts(15.0, {4: 0.75, 10: 0.58, 11: 0.45})}


@dataclass(frozen=True, slots=True)
class Heard:
    words: list[Word]
    """Timed from the start of the window."""
    language: str
    strays: dict[int, str]
    """By position, the passages that sound like another language, and whose text fits them badly."""


Passages = Sequence[Floats]
"""The sound of a window, cut where a turn ends."""
_Item = TypeVar("_Item")


class Recogniser:
    def __init__(self, folder: Path, engine: "Engine", shortest_s: float) -> None:
        self._shortest_s = shortest_s
        self._engine, self._batch_size = engine, engine.batch_size
        self._vocabulary = Vocabulary(folder / "tokenizer.json")
        self._bands: int = json.loads((folder / "config.json").read_bytes())["num_mel_bins"]

    def transcribe(self, windows: Iterable[Passages], language: str | None = None) -> Iterator[Heard]:
        """Hear windows of one programme, each of up to `WINDOW_S`. `language` is that of most of it, if known."""
        languages = Languages(language)
        return self._in_batches(
            windows, _sound_of, lambda batch, encoded: self._detect_and_hear(batch, encoded, languages)
        )

    def transcribe_as(self, windows: Iterable[tuple[Passages, LanguageChoice]]) -> Iterator[Heard]:
        """Likewise, where the languages to try for each window are known."""

        def hear(batch: list[tuple[Passages, LanguageChoice]], encoded: list["Encoded"]) -> list[Heard]:
            sounds = [_sound_of(passages) for passages, _ in batch]
            texts, spoken = self._best_texts(encoded, self._engine.start(encoded), sounds, [c for _, c in batch])
            return [
                Heard(words, code, {})
                for words, code in zip(self._finished(texts, sounds, spoken), spoken, strict=True)
            ]

        return self._in_batches(windows, lambda window: _sound_of(window[0]), hear)

    def _in_batches(
        self,
        items: Iterable[_Item],
        sound_of: Callable[[_Item], Floats],
        hear: Callable[[list[_Item], list["Encoded"]], list[Heard]],
    ) -> Iterator[Heard]:
        """The next batch is encoded while this one is decoded. Running out of memory halves the batch, for good."""
        remaining, ahead = iter(items), list[tuple[_Item, Future["Encoded"]]]()
        encoders = ThreadPoolExecutor(self._engine.encoder_threads)
        try:
            while True:
                for item in islice(remaining, 2 * self._batch_size - len(ahead)):
                    ahead.append((item, encoders.submit(self._encode, sound_of(item))))
                if not (batch := ahead[: self._batch_size]):
                    return
                try:
                    heard = hear([item for item, _ in batch], [encoding.result() for _, encoding in batch])
                except self._engine.out_of_memory:
                    if len(batch) == 1:
                        raise ModelError(
                            "there is too little memory for this Whisper; try a smaller one, or fewer --workers"
                        ) from None
                    remaining, ahead = chain([item for item, _ in ahead], remaining), []
                    self._batch_size = len(batch) // 2
                else:
                    del ahead[: len(batch)]
                    yield from heard
        finally:
            encoders.shutdown(cancel_futures=True)

    def _detect_and_hear(self, batch: list[Passages], encoded: list["Encoded"], languages: Languages) -> list[Heard]:
        sounds, started = list(map(_sound_of, batch)), self._engine.start(encoded)
        lengths_s = [[len(passage) / SAMPLE_RATE for passage in passages] for passages in batch]
        ends = [[round((LEAD_S + end_s) / STEP_S) for end_s in accumulate(own)] for own in lengths_s]
        guesses = self._engine.passage_languages(started, ends)
        for guess, length_s in zip(chain(*guesses), chain(*lengths_s), strict=True):
            languages.count(guess, length_s)
        choices = list(map(languages.choice, self._engine.languages(started), map(sum, lengths_s)))
        texts, spoken = self._best_texts(encoded, started, sounds, choices)

        def strays(i: int) -> dict[int, str]:
            own = (
                c.rival if c.rival and c.is_rival_likely else c.language
                for c in map(languages.choice, guesses[i], lengths_s[i])
            )
            return {
                position: code
                for position, (code, steps) in enumerate(zip(own, pairwise([0, *ends[i]]), strict=True))
                if code != spoken[i] and len(ends[i]) > 1 and texts[i].between(*steps).fit < DOUBTFUL_FIT
            }

        return [Heard(words, spoken[i], strays(i)) for i, words in enumerate(self._finished(texts, sounds, spoken))]

    def _best_texts(
        self, encoded: list["Encoded"], started: "Started", sounds: list[Floats], choices: list[LanguageChoice]
    ) -> tuple[list[Decoded], list[str]]:
        """Each window's text, and its language."""
        spoken = [choice.language for choice in choices]
        texts = self._decode(started, sounds, spoken)
        if rivals := {i: c.rival for i, c in enumerate(choices) if c.rival and c.is_open(texts[i].fit)}:
            started = self._engine.start([encoded[i] for i in rivals])
            others = self._decode(started, [sounds[i] for i in rivals], list(rivals.values()))
            for (i, rival), other in zip(rivals.items(), others, strict=True):
                if rival_wins(texts[i].fit, other.fit):
                    texts[i], spoken[i] = other, rival
        return texts, spoken

    def _finished(self, texts: list[Decoded], sounds: list[Floats], languages: list[str]) -> list[list[Word]]:
        """Each window's words. Where the text ran out of tokens, the rest of the sound is heard as another window."""
        words = [[] if _is_invented(text) else _words(self._vocabulary, text) for text in texts]
        cuts_s = {i: cut_s for i, text in enumerate(texts) if (cut_s := _resumption_s(text, words[i]))}
        if cuts_s:
            rests, codes = (
                [sounds[i][round(s * SAMPLE_RATE) :] for i, s in cuts_s.items()],
                [languages[i] for i in cuts_s],
            )
            started = self._engine.start(list(map(self._encode, rests)))
            later = self._finished(self._decode(started, rests, codes), rests, codes)
            for (i, cut_s), rest in zip(cuts_s.items(), later, strict=True):
                words[i] = [word for word in words[i] if word.span.end <= cut_s]
                words[i] += [replace(word, span=Span(word.span.start + cut_s, word.span.end + cut_s)) for word in rest]
        return words

    def _encode(self, sound: Floats) -> "Encoded":
        return self._engine.encode(self._spectrogram(np.pad(sound, (round(LEAD_S * SAMPLE_RATE), 0))))

    def _decode(self, started: "Started", sounds: list[Floats], languages: list[str]) -> list[Decoded]:
        steps = (round((LEAD_S + len(samples) / SAMPLE_RATE) / STEP_S) for samples in sounds)
        return self._engine.decode(started, list(map(Request, map(self._vocabulary.prompt, languages), steps)))

    def _spectrogram(self, samples: Floats) -> Floats:
        length_s = min(FULL_WINDOW_S, max(self._shortest_s, math.ceil(len(samples) / SAMPLE_RATE) + MIN_PADDING_S))
        padded = np.pad(samples, (0, round(length_s * SAMPLE_RATE) - len(samples)))
        return log_mel(padded, self._bands)


def _sound_of(passages: Passages) -> Floats:
    return np.concatenate(passages)[: round(WINDOW_S * SAMPLE_RATE)]


def _is_invented(decoded: Decoded) -> bool:
    return not decoded.tokens or (
        decoded.no_speech > INVENTED_NO_SPEECH and decoded.probability < INVENTED_TOKEN_PROBABILITY
    )


def _resumption_s(decoded: Decoded, words: list[Word]) -> float | None:
    """Where to go on from, if the text ran out of tokens: after a late phrase, since the last word may be cut short."""
    if len(decoded.tokens) < MAX_TOKENS or loop_start(decoded.tokens) is not None:
        return None
    late = [word for word in words[len(words) * 2 // 3 : -1] if word.span.end >= MIN_RESUMED_S]
    phrases = [word for word in late if unicodedata.category(word.text[-1]).startswith("P")]
    return (phrases or late)[-1].span.end if late else None


def _words(vocabulary: Vocabulary, decoded: Decoded) -> list[Word]:
    tokens = decoded.tokens[: loop_start(decoded.tokens)]
    pieces = list(vocabulary.pieces(tokens))
    spaced = len("".join(text for text, _ in pieces).split()) > len(tokens) / 10  # unlike Chinese, Japanese and Thai
    times = [max(0.0, edge * STEP_S - LEAD_S) for edge in decoded.edges]
    groups: list[tuple[str, int, int]] = []
    position = 0
    for text, count in pieces:
        start, position = position, position + count
        is_mark = not any(character.isalnum() for character in text)
        is_attached = not text.startswith(" ") or text.strip() in _SPACED_MARKS
        if groups and is_attached and (spaced or is_mark):
            earlier, first, last = groups[-1]
            groups[-1] = earlier + text.strip(), first, last if is_mark else position  # a mark's time is the pause
        else:
            groups.append((text.strip(), start, position))
    return [
        Word(
            Span(times[first], times[last]),
            text,
            fmean(decoded.probabilities[first:last]),
        )
        for text, first, last in groups
        if text
    ]


def prepare_recogniser(store: ModelStore, model: Model, device: Device, language: str | None = None) -> Path:
    """Check that the model can do the job. Gives the file of its weights, in the form that the device runs best."""
    folder = _folder(store, model)
    try:
        safetensors.safe_open(folder / "model.safetensors", "numpy")
        languages = json.loads((folder / "generation_config.json").read_bytes()).get("lang_to_id")
    except (safetensors.SafetensorError, ValueError) as error:
        raise ModelError(f"A file of {model.name} in {folder} is damaged. Replace or remove it.") from error
    if not languages:
        raise ModelError(
            f"{model.name} is not a multilingual Whisper. Choose one that is, such as openai/whisper-medium."
        )
    if language and f"<|{language}|>" not in languages:
        raise InputError(
            f"Whisper has no language {language!r}. Give a code such as en or fr, or leave it to be detected."
        )
    if device.through_torch or not _has_integer_layers(store, model):
        return folder / "model.safetensors"
    return store.converted("whisper-int8-2.safetensors", model.files, conversion("whisper"))


def _has_integer_layers(store: ModelStore, model: Model) -> bool:
    """Tried once for each set of runtimes and kind of processor, since machines may share a cache."""

    def record(_: list[Path], target: Path) -> None:
        from .engine import float_type
        from .weights import integer_layers_work

        if not (works := integer_layers_work(float_type(Device()))):
            log.warning("Whisper's integer layers fail with this torch and processor, so it runs in floats: slower.")
        target.write_text(json.dumps(works))

    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    name = f"integers-{runtime_versions()}-{zlib.crc32(cpu_features().encode()):x}.json"
    return json.loads(store.converted(name, model.files, record).read_bytes())


def load_recogniser(store: ModelStore, model: Model, device: Device) -> Recogniser:
    from .engine import Engine

    folder, shortcuts = _folder(store, model), Shortcuts() if device.is_gpu else SHORTCUTS.get(model.name, Shortcuts())
    engine = Engine(folder, prepare_recogniser(store, model, device), device, shortcuts.kept_shares)
    return Recogniser(folder, engine, shortcuts.shortest_s)


def _folder(store: ModelStore, model: Model) -> Path:
    folders = {store.path(file).parent for file in model.files}
    if len(folders) > 1:
        raise ModelError(f"{store.folder} holds only some of the files of {model.name}. Add the rest, or remove them.")
    return folders.pop()
