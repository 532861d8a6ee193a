"""Decodes one stream of one video, and saves the stages that are missing for it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from threading import Event as Flag
from typing import Any

from ...formats.annotations.subtitles import Subtitle
from ...models.toolkit import Toolkit
from ...records.captions import TextLine
from ..asr.transcription import Transcript, transcribe
from ..choices import EMBEDDED
from ..decoding.media import Media
from ..decoding.pictures import decode_pictures
from ..decoding.sound import decoded_sound
from ..faces.tracking import FaceFollower
from ..ocr import TextFollower
from ..ocr.scripts.choice import script_finder, script_reader
from ..ocr.scripts.reading import SecondReading
from ..options import Options
from ..shots.detection import ShotFinder
from ..shots.stills import StillTaker
from ..speakers.diarization import diarize
from ..speakers.given_turns import describe_turns
from ..stages.contents import ShotsStage, VoicesStage
from ..subtitles.embedded import embedded_subtitles
from .background import Background
from .job import Job, Outcome, cause_of, still_written
from .stopwatch import Stopwatch

_REPORT_STEP_S = 0.25
_VOICES_SHARE = 0.2  # of the sound lane's time


def observe(job: Job, toolkit: Toolkit, options: Options, done: Callable[[float], None], spare_core: Flag) -> Outcome:
    """`done` is told, now and then, the share of the job that is finished. `spare_core` is never cleared."""
    due_s = 0.0

    def advance(share: float) -> None:
        nonlocal due_s
        if time.monotonic() < due_s:
            return
        due_s = time.monotonic() + _REPORT_STEP_S
        if job.path.stat().st_size != job.size:  # found at once, since such a file can be hours long
            raise still_written()
        done(share)

    observer = _Observer(job, toolkit, options, advance, spare_core, Stopwatch())
    try:
        job.cache.folder.mkdir(parents=True, exist_ok=True)
        with Media(job.path, options.audio_track) as media:
            (observer.watch if job.lane == "pictures" else observer.listen)(media)
    except Exception as error:  # whatever went wrong, it costs this one video
        return Outcome(cause_of(error))
    return Outcome(seconds=observer.clock.seconds)


@dataclass(frozen=True, slots=True)
class _Observer:
    job: Job
    toolkit: Toolkit
    options: Options
    done: Callable[[float], None]
    spare_core: Flag
    clock: Stopwatch

    def watch(self, media: Media) -> None:
        cache, keys, lap = self.job.cache, self.job.keys, self.clock.lap
        builders = {"faces": self._face_follower, "text": self._text_follower}
        shots, stills, end_s = ShotFinder(), StillTaker(cache.folder), 0.0
        expected_s = max(media.stated_duration_s, 1.0)
        with ExitStack() as threads:
            missing = {
                stage: threads.enter_context(Background[Any](build(), stage, self.spare_core))
                for stage, build in builders.items()
                if stage in keys and not cache.has(keys[stage])
            }
            lap("loading")
            for frame in shots.mark(decode_pictures(media, self.toolkit.device.threads)):
                stills.see(frame)
                lap("decoding and shots")
                for extractor in missing.values():
                    extractor.see(frame)
                self.clock.restart()
                end_s = frame.time + frame.duration
                self.done(end_s / expected_s)
            for stage, extractor in missing.items():
                cache.save(keys[stage], extractor.finish(end_s))
                self.clock.seconds.update(extractor.clock.seconds)
        self.clock.restart()
        lines = cache.load(keys["text"], tuple[TextLine, ...]) if "text" in keys else ()
        cache.save(keys["stills"], stills.finish(end_s, lines or ()))
        cache.save(keys["shots"], ShotsStage(media.decoding(end_s), shots.finish(end_s)))
        lap("decoding and shots")

    def listen(self, media: Media) -> None:
        cache, keys, toolkit = self.job.cache, self.job.keys, self.toolkit
        if "subtitles" in keys and not cache.has(keys["subtitles"]):
            with Media(self.job.path, self.options.audio_track) as again:
                cache.save(keys["subtitles"], embedded_subtitles(again, lambda: self.done(0.0)))
            self.clock.lap("subtitles")
        if self.options.words == EMBEDDED and cache.load(keys["subtitles"], list[Subtitle]):
            cache.save(keys["words"], Transcript((), self.options.language))
        needs_words = "words" in keys and not cache.has(keys["words"])
        if cache.has(keys["voices"]) and not needs_words:
            return
        with ThreadPoolExecutor(1) as loader, ExitStack() as scratch:
            loads_ahead = needs_words and media.sound and self.spare_core.is_set()
            loading = loader.submit(lambda: toolkit.recogniser) if loads_ahead else None
            sound = scratch.enter_context(decoded_sound(media, cache.folder))
            if not (heard := cache.load(keys["voices"], VoicesStage)):
                find = diarize if self.job.turns is None else partial(describe_turns, self.job.turns)
                speech, voices = find(sound, toolkit, lambda share: self.done(_VOICES_SHARE * share))
                heard = VoicesStage(media.decoding(sound.duration_s), speech, voices)
                cache.save(keys["voices"], heard)
            self.clock.lap("voices")
            if not needs_words:
                return
            transcript = Transcript((), None)
            if heard.voices.turns:
                recogniser = loading.result() if loading else toolkit.recogniser
                self.clock.lap("loading")
                transcript = transcribe(
                    sound,
                    heard.speech,
                    heard.voices.turns,
                    recogniser,
                    self.options.language,
                    lambda share: self.done(_VOICES_SHARE + (1 - _VOICES_SHARE) * share),
                    only_needed=self.options.transcript == "needed",
                )
            cache.save(keys["words"], transcript)
            self.clock.lap("words")

    def _face_follower(self) -> FaceFollower:
        return FaceFollower(self.toolkit.face_detector, self.toolkit.face_embedder, self.toolkit.lip_reader)

    def _text_follower(self) -> TextFollower:
        reader = script_reader(self.options.ocr, self.options.language) if self.options.language else script_finder()
        second = SecondReading(reader, overrules=self.options.ocr == "tesseract") if reader else None
        return TextFollower(*self.toolkit.text_models, second)
