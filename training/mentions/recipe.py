"""From the data folder to the shipped weights, in steps. Each loads what the steps before it saved."""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from ...models.mentions.attribution import AttributionModel
from ...models.mentions.reader import SHARED_LAYERS, MentionReader
from ...models.mentions.subwords import Subwords
from ...models.mentions.tagger import NameTagger
from ...models.mentions.word_lists import WORD_LISTS
from ..transcripts import read_episodes
from .attributing import LabelledReading, Programme, labelled_readings, programmes_of
from .fitting import fine_tune, fit_pairs, refit_tag_head
from .name_stock import word_lists
from .practice.bulletins import with_gossip, write_bulletins
from .practice.scenes import write_scenes
from .pretrained import pretrained_encoder
from .scripts import Script, tag_scripts, untagged_script
from .staging import Staged, excerpts, repere_programmes, stage, without_words
from .tagging import TaggedPassage, tagged_passages
from .teacher import common_words, judge_runs

LEFT_OUT = "msnbc"
"""The network that the shipped model never sees, so that it can be scored on it."""
_BULLETINS = {"en": 1000, "fr": 700, "de": 400, "es": 150}
_PRACTICE_WEIGHT, _PRACTICE_PAIR_WEIGHT = 0.8, 0.4
"""Written phrases are tidier than speech, so they count for less."""
_PASSES = (2e-4, 1.0), (1.3e-4, 1.0), (8e-5, 0.12)
"""The encoder's learning rate, and the share of the transcripts. Whom they talk of is often heard next, as is seldom so
elsewhere, and the last pass unlearns that."""
_FOR_PAIRS = 5
"""One programme in this many is kept from the reader, for the pair networks to learn from."""
_SCENES = {"en": 1800, "fr": 460, "de": 300, "es": 180}
_READER_RATE, _READER_TRANSCRIPTS, _READER_BULLETINS = 1.3e-4, 0.4, 0.2
"""With the scenes, the reader goes over these shares of what it learnt before, so as not to forget it."""
_PAIR_SCENES, _PAIR_BULLETINS = 0.25, 0.06
_TAGGED_PASSAGES, _TAG_HEAD_SHARE = 36_000, 0.6
_NOISE_LEVELS = (0.0, 0.5, 1.0, 1.0)
_VOICES_CONFUSED = 0.5
_WORDS_WITHHELD = 0.1
_SHARE_USED = {"au-pm-interviews": 0.4, "fr-fredsum": 0.6}
"""These have few people, who are addressed in the same way over and over."""


class Corpus(NamedTuple):
    scripts: list[Script]
    heard: list[Staged]
    """Programmes with real recogniser output."""


def read_corpora(data: Path, cache: Path, tagger: NameTagger | None) -> tuple[Corpus, Corpus]:
    """The reader's and the pair networks'. `cache` keeps the names that `tagger`, or else the large one, marked."""
    scripts = [untagged_script(episode) for episode in read_episodes(data / "roles") if episode.source != LEFT_OUT]
    texts = [line.tokens for script in scripts for line in script.lines]
    common, path = common_words(texts), cache / ("tagger.json" if tagger else "teacher.json")
    if not path.exists():
        path.write_text(json.dumps({" ".join(run): own for run, own in judge_runs(texts, common, tagger).items()}))
    tag_scripts(scripts, {tuple(run.split()): chances for run, chances in json.loads(path.read_text()).items()}, common)
    random, heard = Random(0), repere_programmes(data / "benchmarks" / "repere-dev")
    scripts = [script for script in scripts if random.random() < _SHARE_USED.get(script.source, 1.0)]
    for_pairs = Corpus(scripts[::_FOR_PAIRS], heard[::_FOR_PAIRS])
    del scripts[::_FOR_PAIRS], heard[::_FOR_PAIRS]
    return Corpus(scripts, heard), for_pairs


def train_encoder(data: Path, cache: Path, folder: Path) -> None:
    """With the word lists, the tagger's head and the reader's."""
    (folder / WORD_LISTS.name).write_text(json.dumps(word_lists(), indent=0))
    (corpus, for_pairs), random = read_corpora(data, cache, None), Random(0)
    encoder = pretrained_encoder([*corpus.scripts, *for_pairs.scripts])
    tagger, reader = NameTagger(encoder), MentionReader(encoder, encoder.layers[SHARED_LAYERS:])
    for rate, share in _PASSES:
        bulletins, part = write_bulletins(corpus.scripts, _BULLETINS, random), _part(corpus, share, random)
        tagged = _tagged(part.scripts, bulletins, share, encoder.subwords, random)
        fine_tune(tagger, reader, tagged, _readings(part, bulletins, encoder.subwords, random), rate, random)
    encoder.eval()
    bulletins, part = write_bulletins(corpus.scripts, _BULLETINS, random), _part(corpus, _TAG_HEAD_SHARE, random)
    refit_tag_head(tagger, _tagged(part.scripts, bulletins, _TAG_HEAD_SHARE, encoder.subwords, random))
    for trained in (encoder, tagger, reader):
        trained.save(folder)


def train_reader(data: Path, cache: Path, folder: Path) -> None:
    """Only its own layers, which start as the encoder's."""
    tagger, reader, random = NameTagger.load(folder), MentionReader.load(folder), Random(1)
    reader.requires_grad_(False).layers = deepcopy(reader.encoder.layers[SHARED_LAYERS:]).requires_grad_().train()
    corpus, _ = read_corpora(data, cache, tagger)
    practice = write_scenes(corpus.scripts, _SCENES, random)
    practice += write_bulletins(corpus.scripts, _scaled(_BULLETINS, _READER_BULLETINS), random)
    readings = _readings(_part(corpus, _READER_TRANSCRIPTS, random), practice, reader.encoder.subwords, random)
    fine_tune(tagger, reader, (), readings, _READER_RATE, random)
    reader.save(folder)


def train_pairs(data: Path, cache: Path, folder: Path) -> None:
    model, random = AttributionModel(MentionReader.load(folder)), Random(2)
    _, corpus = read_corpora(data, cache, NameTagger.load(folder))
    practice = write_scenes(corpus.scripts, _scaled(_SCENES, _PAIR_SCENES), random, kept_aside=True)
    practice += write_bulletins(corpus.scripts, _scaled(_BULLETINS, _PAIR_BULLETINS), random)
    programmes = _programmes(corpus, practice, _PRACTICE_PAIR_WEIGHT, model.reader.encoder.subwords, random)
    fit_pairs(model, programmes, [model.reader.slot_probabilities(one.table.readings) for one in programmes])
    model.save(folder)


STEPS: dict[str, Callable[[Path, Path, Path], None]] = {
    "encoder": train_encoder,
    "reader": train_reader,
    "pairs": train_pairs,
}


def _scaled(counts: Mapping[str, int], share: float) -> dict[str, int]:
    return {language: round(count * share) for language, count in counts.items()}


def _part(corpus: Corpus, share: float, random: Random) -> Corpus:
    scripts = [script for script in corpus.scripts if random.random() < share]
    return Corpus(scripts, [programme for programme in corpus.heard if random.random() < share])


def _tagged(
    scripts: Sequence[Script], bulletins: Sequence[Script], share: float, subwords: Subwords, random: Random
) -> list[TaggedPassage]:
    foreign = [bulletin for bulletin in bulletins if bulletin.language != "en"]
    tagged = list(tagged_passages([*scripts, *bulletins, *foreign], subwords, random))
    return random.sample(tagged, min(round(_TAGGED_PASSAGES * share), len(tagged)))


def _readings(corpus: Corpus, practice: Sequence[Script], subwords: Subwords, random: Random) -> list[LabelledReading]:
    readings = list(labelled_readings(_programmes(corpus, practice, _PRACTICE_WEIGHT, subwords, random), random))
    return random.sample(readings, len(readings))


def _programmes(
    corpus: Corpus, practice: Sequence[Script], weight: float, subwords: Subwords, random: Random
) -> list[Programme]:
    """Each transcript appears whole, and cut into clips with gossip added. `weight` is that of `practice`."""
    clips = [clip for script in with_gossip(corpus.scripts, random) for clip in excerpts(script, random)]
    real = chain((_stage_somehow(one, random) for one in (*corpus.scripts, *clips)), corpus.heard)
    written = (_stage_somehow(one, random) for one in practice)
    return programmes_of(real, subwords) + programmes_of(written, subwords, weight)


def _stage_somehow(script: Script, random: Random) -> Staged:
    staged = stage(script, random, random.choice(_NOISE_LEVELS), random.random() < _VOICES_CONFUSED)
    return without_words(staged) if random.random() < _WORDS_WITHHELD else staged
