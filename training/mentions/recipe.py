"""From the data folder to the encoder and its two heads."""

import gc
import json
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import torch

from ...models.mentions.attribution import AttributionModel
from ...models.mentions.subwords import Subwords
from ...models.mentions.tagger import NameTagger
from ..transcripts import read_episodes
from .attributing import LabelledReading, Programme, labelled_readings, programmes_of
from .bulletins import with_gossip, write_bulletins
from .fitting import fine_tune, fit_pairs, refit_tag_head
from .pretrained import pretrained_encoder
from .scripts import Script, tag_scripts, untagged_script
from .staging import Staged, excerpts, stage, without_words
from .tagging import TaggedPassage, tagged_passages
from .teacher import common_words, judge_runs

LEFT_OUT = "msnbc"
"""The network that the shipped model never sees, so that it can be scored on it."""
_BULLETINS = {"en": 1000, "fr": 700, "de": 400, "es": 150}
_BULLETIN_WEIGHT = 0.8
"""Written phrases are tidier than speech, so they count for less."""
_PASSES = (2e-4, 1.0), (1.3e-4, 1.0), (8e-5, 0.12)
"""The encoder's learning rate, and the share of the transcripts. Whom they talk of is often heard next, as is seldom so
elsewhere, and the last pass unlearns that."""
_FOR_PAIRS = 5
"""One programme in this many is kept from the reader, for the pair networks to learn from."""
_BULLETIN_PAIR_WEIGHT = 0.3
"""The reader knows the bulletins' phrases even so, and would be trusted too much for them."""
_TAGGED_PASSAGES, _TAG_HEAD_SHARE = 36_000, 0.6
_NOISE_LEVELS = (0.0, 0.5, 1.0, 1.0)
_VOICES_CONFUSED = 0.5
_WORDS_WITHHELD = 0.1
_SHARE_USED = {"au-pm-interviews": 0.4, "fr-fredsum": 0.6}
"""These have few people, who are addressed in the same way over and over."""


def read_scripts(data: Path, cache: Path) -> list[Script]:
    """The transcripts with their names marked. The teacher's verdicts are kept in `cache`."""
    scripts = [untagged_script(episode) for episode in read_episodes(data / "roles")]
    texts = [line.tokens for script in scripts for line in script.lines]
    common, path = common_words(texts), cache / "teacher.json"
    if not path.exists():
        path.write_text(json.dumps({" ".join(run): chances for run, chances in judge_runs(texts, common).items()}))
    tag_scripts(scripts, {tuple(run.split()): chances for run, chances in json.loads(path.read_text()).items()}, common)
    return scripts


def training_set(
    scripts: Sequence[Script], heard: Sequence[Staged], share: float, subwords: Subwords, random: Random
) -> tuple[list[TaggedPassage], list[LabelledReading]]:
    """For one pass, with errors and practice programmes of its own."""
    bulletins = write_bulletins(scripts, _BULLETINS, random)
    scripts = [script for script in scripts if random.random() < share]
    heard = [programme for programme in heard if random.random() < share]
    programmes = _programmes(scripts, heard, subwords, random)
    programmes += programmes_of((_stage_somehow(one, random) for one in bulletins), subwords, _BULLETIN_WEIGHT)
    readings = list(labelled_readings(programmes, random))
    tagged = list(
        tagged_passages([*scripts, *bulletins, *(s for s in bulletins if s.language != "en")], subwords, random)
    )
    return random.sample(tagged, min(round(_TAGGED_PASSAGES * share), len(tagged))), random.sample(
        readings, len(readings)
    )


def pair_set(scripts: Sequence[Script], heard: Sequence[Staged], subwords: Subwords, random: Random) -> list[Programme]:
    bulletins = write_bulletins(scripts, {language: count // 2 for language, count in _BULLETINS.items()}, random)
    practice = programmes_of((_stage_somehow(one, random) for one in bulletins), subwords, _BULLETIN_PAIR_WEIGHT)
    return _programmes(scripts, heard, subwords, random) + practice


def _programmes(
    scripts: Sequence[Script], heard: Sequence[Staged], subwords: Subwords, random: Random
) -> list[Programme]:
    """Each transcript appears whole, and cut into clips with gossip added."""
    clips = [clip for script in with_gossip(scripts, random) for clip in excerpts(script, random)]
    return programmes_of(chain((_stage_somehow(one, random) for one in (*scripts, *clips)), heard), subwords)


def train(
    scripts: Sequence[Script], heard: Sequence[Staged], report: Callable[[str], None]
) -> tuple[NameTagger, AttributionModel]:
    """`heard` are programmes with real recogniser output."""
    gc.set_threshold(100_000)  # millions of tokens stay alive, and the collector would go through them again and again
    torch.set_flush_denormal(True)  # the gradients of sure examples are tiny, and such numbers are slow
    torch.manual_seed(0)
    random, encoder = Random(0), pretrained_encoder(scripts)
    tagger, model = NameTagger(encoder), AttributionModel(encoder)
    used = [script for script in scripts if random.random() < _SHARE_USED.get(script.source, 1.0)]
    for_pairs = used[::_FOR_PAIRS], heard[::_FOR_PAIRS]
    used = [script for i, script in enumerate(used) if i % _FOR_PAIRS]
    heard = [programme for i, programme in enumerate(heard) if i % _FOR_PAIRS]
    for rate, share in _PASSES:
        fine_tune(tagger, model, *training_set(used, heard, share, encoder.subwords, random), rate, random, report)
    encoder.eval()
    report("Fitting the heads")
    refit_tag_head(tagger, training_set(used, (), _TAG_HEAD_SHARE, encoder.subwords, random)[0])
    programmes = pair_set(*for_pairs, encoder.subwords, random)
    fit_pairs(model, programmes, [model.slot_probabilities(one.table.readings) for one in programmes])
    return tagger, model


def _stage_somehow(script: Script, random: Random) -> Staged:
    staged = stage(script, random, random.choice(_NOISE_LEVELS), random.random() < _VOICES_CONFUSED)
    return without_words(staged) if random.random() < _WORDS_WITHHELD else staged
