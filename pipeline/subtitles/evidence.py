"""What subtitles add to a video's cues: who speaks, how names are spelt, and if need be the transcript."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from ...formats.annotations.subtitles import Subtitle, utterances_of
from ...models.mentions.timed_tokens import TimedTokens
from ...models.ocr.caption_model import LineSense
from ...records import Caption, Cues, Mention, Span, Word, name_key, tidy_name
from ...records.geometry import SpanIndex
from ...records.names.comparison import SAME_PERSON, is_full, name_likeness, word_likeness
from ...records.names.phonetics import sound_of
from ..ocr.name_parts import split_line
from ..speakers.vad import Speech
from .alignment import Aligned, align

log = logging.getLogger(__name__)

LABEL_S = 4.0  # a label is trusted for this long, since not every change of speaker is marked
LONE_NAME = 0.85  # that a lone name stands for the one person who has it: relatives and namesakes go unlabelled
MAX_SLIP_S = 2.0  # between a name that was heard and its words in the aligned subtitles
MAX_NAME_TOKENS = 4
MIN_TAGGED_LIKENESS = 0.7  # two names at one moment are one, unless they sound as unlike as strangers' do
OWN_SHARE = 0.9  # of cues that start at the very millisecond of a word; only castlist's own export does

Sense = Callable[[str], LineSense]


def aligned_subtitles(cues: Cues, subtitles: Sequence[Subtitle], speech: Speech, sense: Sense) -> list[Aligned]:
    """None of castlist's own export, in which its guesses would come back as evidence."""
    starts = {round(word.span.start, 3) for word in cues.words}
    own = sum(round(cue.span.start, 3) in starts and ">>" not in "".join(cue.lines) for cue in subtitles)
    if own > OWN_SHARE * len(subtitles):
        log.info(
            "The subtitles of %s are castlist's own, and are no evidence. `castlist correct` changes a name.",
            cues.video,
        )
        return []
    utterances = utterances_of(subtitles, lambda label: _is_full_name(sense(label)))
    return align(utterances, cues.words, cues.turns, speech)


def words_of(aligned: Sequence[Aligned]) -> tuple[Word, ...]:
    return tuple(sorted((word for one in aligned for word in one.words), key=lambda word: word.span.start))


def with_labels(cues: Cues, aligned: Sequence[Aligned], sense: Sense) -> Cues:
    """A caption with no box for each label that names someone. `QUINN:` is the one Quinn whose full name is written."""
    passages = list(labelled_spans(aligned))
    senses = {label: sense(label) for label, _ in passages}
    full = {label: split_line(read).name for label, read in senses.items() if _is_full_name(read)}
    written = {name_key(name): name for name in (*full.values(), *(caption.name for caption in cues.captions))}
    labels = []
    for label, span in passages:
        key = name_key(label)
        bearers = [name for own, name in written.items() if f"_{own}".endswith(f"_{key}") or own.startswith(f"{key}_")]
        if name := full.get(label) or (len(bearers) == 1 and bearers[0]):
            confidence = round(senses[label].name, 3) if label in full else LONE_NAME
            labels.append(Caption(span, name, label, confidence=confidence, labels_speech=True))
    return replace(cues, captions=tuple(sorted([*cues.captions, *labels], key=lambda one: (one.span, one.name))))


def with_spellings(cues: Cues, words: Sequence[Word], tagged: Sequence[Mention]) -> Cues:
    """A full name that was heard takes the spelling that the subtitles have at that time.

    `tagged` are the names among the subtitles' `words`. Other words must sound more like it.
    """
    tokens, tagged = TimedTokens(words), [one for one in tagged if is_full(one.name)]
    token_index, name_index = (SpanIndex([one.span for one in each]) for each in (tokens.words, tagged))

    def spelt(mention: Mention) -> Mention:
        heard, around = mention.name, Span(mention.span.start - MAX_SLIP_S, mention.span.end + MAX_SLIP_S)
        runs = [tokens.texts[i : i + n] for i in token_index.overlapping(around) for n in range(2, MAX_NAME_TOKENS + 1)]
        names = [" ".join(run) for run in runs if run[0][0].isupper() and run[-1][0].isupper() and "," not in run]
        likeness = {name: alike for name in names if (alike := name_likeness(heard, name)) >= SAME_PERSON}
        for name in (tagged[i].name for i in name_index.overlapping(mention.span)):
            if (alike := word_likeness(sound_of(heard), sound_of(name))) >= MIN_TAGGED_LIKENESS:
                likeness[name] = alike
        best = max(likeness, key=likeness.__getitem__, default=heard)
        is_plainer = best.isascii() and name_key(best) == name_key(heard)  # capitals and no accents say less
        if best == heard or is_plainer:
            return mention
        return replace(mention, name=tidy_name(best), heard=heard)

    return replace(cues, mentions=tuple(spelt(one) if is_full(one.name) else one for one in cues.mentions))


def _is_full_name(label: LineSense) -> bool:
    return len(label.name_words) > 1 and label.name > 0.5


def labelled_spans(aligned: Sequence[Aligned]) -> Iterator[tuple[str, Span]]:
    """Each label, and when the first words after it are said."""
    for position, one in enumerate(aligned):
        label = one.utterance.speaker
        if label and one.is_placed and not (position and aligned[position - 1].utterance.speaker == label):
            rest = takewhile(lambda other: not other.utterance.is_change, aligned[position + 1 : position + 4])
            if words := [word for each in (one, *rest) for word in each.words]:
                start = words[0].span.start
                yield label, Span(start, max(word.span.end for word in words if word.span.start < start + LABEL_S))
