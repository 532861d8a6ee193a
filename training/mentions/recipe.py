"""From the data folder to both models."""

import gc
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch

from ...models.mentions import AttributionModel, NameTagger
from ...models.mentions.attribution import READERS
from ...records import Floats
from ..transcripts import read_episodes
from .attributing import Example, examples_of, train_attribution, train_further
from .bulletins import with_gossip, write_bulletins, write_drills
from .scripts import Script, tag_scripts, untagged_script
from .staging import Staged, excerpts, stage, without_words
from .tagging import train_tagger
from .teacher import common_words, judge_runs
from .vocabulary import build_lexicon, encode_words

_BULLETINS = {"en": 2100, "fr": 2100, "es": 300, "de": 300}
_DRILLS = {"en": 3000, "fr": 3000, "es": 200, "de": 200}
_REHEARSED = 0.4
_BULLETIN_WEIGHT = 0.8
"""Written phrases are tidier than speech, so they count for less."""
_NOISE_LEVELS = (0.0, 0.5, 1.0, 1.0)
_VOICES_CONFUSED = 0.3
_WORDS_WITHHELD = 0.12
_SHARE_USED = {"au-pm-interviews": 0.3, "fr-fredsum": 0.6}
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


def train(
    scripts: Sequence[Script], heard: Sequence[Staged], cache: Path, report: Callable[[str], None]
) -> tuple[NameTagger, AttributionModel]:
    """`heard` are programmes with real recogniser output."""
    gc.collect()
    gc.set_threshold(100_000)  # millions of tokens stay alive, and the collector would go through them again and again
    random = Random(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # the gradients of sure examples are tiny, and such numbers are slow
    written = write_bulletins(scripts, _BULLETINS, random)
    bulletins = [script for fold in written for script in fold]
    report("Building the lexicon")
    lexicon = build_lexicon(scripts, bulletins, partial(_cached_meanings, cache / "meanings.npz"))
    report("Training the name tagger")
    tagger = train_tagger([*scripts, *bulletins], lexicon, random)
    report("Training the attribution model")
    folds = _folds(scripts, heard, tagger, random)
    for fold, own in zip(folds, written, strict=True):
        fold += examples_of((_stage_somehow(one, tagger, random) for one in own), lexicon, _BULLETIN_WEIGHT)
    model = train_attribution(folds, lexicon, random)
    report("Drilling the hand-overs")
    return tagger, drill(model, scripts, heard, tagger)


def drill(
    model: AttributionModel, scripts: Sequence[Script], heard: Sequence[Staged], tagger: NameTagger
) -> AttributionModel:
    """The bulletins show each wording only a few times: too few to tell `my guest is` from `my name is`.

    Some real programmes are mixed in, so that the readers do not forget them.
    """
    random = Random(1)
    torch.manual_seed(1)
    drills = (_stage_somehow(one, tagger, random) for one in write_drills(scripts, _DRILLS, random))
    examples = examples_of(drills, tagger.lexicon, _BULLETIN_WEIGHT)
    real = _folds(random.sample(scripts, round(_REHEARSED * len(scripts))), heard, tagger, random)
    return train_further(model, examples + [example for fold in real for example in fold], random)


def _folds(
    scripts: Sequence[Script], heard: Sequence[Staged], tagger: NameTagger, random: Random
) -> list[list[Example]]:
    """They share no programme. Each transcript appears whole, and cut into clips with gossip added."""
    folds: list[list[Example]] = [[] for _ in range(READERS)]
    for script, gossipy in zip(scripts, with_gossip(scripts, random), strict=True):
        if random.random() < _SHARE_USED.get(script.source, 1.0):
            staged = (_stage_somehow(version, tagger, random) for version in (script, *excerpts(gossipy, random)))
            random.choice(folds).extend(examples_of(staged, tagger.lexicon))
    for example in examples_of(heard, tagger.lexicon):
        random.choice(folds).extend([example] * 2)
    return folds


def _stage_somehow(script: Script, tagger: NameTagger, random: Random) -> Staged:
    staged = stage(script, tagger, random, random.choice(_NOISE_LEVELS), random.random() < _VOICES_CONFUSED)
    return without_words(staged) if random.random() < _WORDS_WITHHELD else staged


def _cached_meanings(path: Path, words: list[str]) -> Floats:
    known: dict[str, Floats] = {}
    if path.exists():
        with np.load(path) as saved:
            known = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        known.update(zip(missing, encode_words(missing), strict=True))
        np.savez(path, words=list(known), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in words])
