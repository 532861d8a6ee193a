"""Measures how often a subtitle's label lands on its speaker's voice, in spite of a live captioner's lag.

    python benchmarks/extractors/subtitle_lag.py OUT

The subtitles are simulated from the turns and words of an output folder: 3 to 8 s late, by an amount that wanders, and
with a fifth of the words left out. Where a recording has real ones inside it, their lag is given too.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from castlist.archive.provenance import all_provenances
from castlist.formats.annotations.subtitles import Utterance, utterances_of
from castlist.pipeline.asr.transcription import Transcript
from castlist.pipeline.cues import load_stage
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.stages.contents import VoicesStage
from castlist.pipeline.subtitles.alignment import align
from castlist.pipeline.subtitles.embedded import embedded_subtitles
from castlist.pipeline.subtitles.evidence import labelled_spans
from castlist.records import Span, Turn, Word
from castlist.records.speech import turns_of_words

CUE_WORDS = 6


def simulated(turns: Sequence[Turn], words: Sequence[Word], random: np.random.Generator) -> Iterator[Utterance]:
    places = turns_of_words(words, [turn.span for turn in turns])
    usual = lag = random.uniform(3, 8)
    last, start = None, 0.0
    for position, turn in enumerate(turns):
        own = [word for word, place in zip(words, places, strict=True) if place == position]
        for cue in (own[first : first + CUE_WORDS] for first in range(0, len(own), CUE_WORDS)):
            lag = usual + 0.7 * (lag - usual) + random.normal(0, 0.6)
            start = max(start + 0.05, cue[0].span.start + lag)
            text = " ".join([cue[0].text, *(word.text for word in cue[1:] if random.random() > 0.25)])
            span, is_change = Span(start, start + cue[-1].span.end - cue[0].span.start), turn.voice != last
            yield Utterance(span, text, turn.voice * is_change, is_change)
            last = turn.voice


def main(out: Path) -> None:
    random, videos = np.random.default_rng(0), []
    for provenance in all_provenances(out):
        heard, words = (
            load_stage(out, provenance, "voices", VoicesStage),
            load_stage(out, provenance, "words", Transcript).words,
        )
        videos.append((heard, words, list(simulated(heard.voices.turns, words, random))))
        with Media(Path(provenance.recording.path)) as media:
            real = utterances_of(embedded_subtitles(media))
        if real:
            by_words, by_sound = (align(real, own, heard.voices.turns, heard.speech) for own in (words, ()))
            lags = [one.utterance.span.start - one.words[0].span.start for one in by_words if one.words]
            gaps = [
                abs(a.span.start - b.span.start)
                for x, y in zip(by_words, by_sound, strict=True)
                for a, b in zip(x.words, y.words, strict=True)
            ]
            print(f"{provenance.video}: median lag {np.median(lags):.1f} s; by sound, {np.median(gaps):.1f} s off")
    counts = {case: Counter() for case in ("by words", "by sound", "another recording's")}
    for number, (heard, words, own) in enumerate(videos):
        turns = heard.voices.turns
        for count, shown, known in zip(
            counts.values(), (own, own, videos[number - 1][2]), (words, (), words), strict=True
        ):
            used = list(labelled_spans(align(shown, known, turns, heard.speech)))
            right = sum(max(turns, key=lambda turn: turn.span.overlap(span)).voice == label for label, span in used)
            count.update(labels=sum(one.is_change for one in shown), used=len(used), right=right)
    for case, count in counts.items():
        print(case, dict(count))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
