"""Measures the transcript's word error rate on read sentences: alone, joined into long turns, and in noise.

    python benchmarks/extractors/word_errors.py FOLDER [--model-set light]

FOLDER holds `CORPUS-LANGUAGE-NUMBER.ogg` files, each with a `.txt`.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.io import wavfile
from scipy.signal import lfilter

from castlist.models.voice.spectra import SAMPLE_RATE
from castlist.pipeline import run
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.records import Floats, Span

ORDERS = 3
NOISE_DB = 10


def levelled(samples: Floats) -> Floats:
    return (0.05 * samples / samples.std()).astype(np.float32)


def sentence(path: Path) -> tuple[Floats, str]:
    with Media(path) as media, decoded_sound(media) as sound:
        return levelled(sound.samples(Span(0, sound.duration_s))), path.with_suffix(".txt").read_text(encoding="utf-8")


def recordings(folder: Path) -> dict[str, tuple[Floats, str]]:
    """The sound and its text, by `condition in language/number`."""
    by_language, made, chance = defaultdict(list), {}, np.random.default_rng(0)
    for path in sorted(folder.glob("*.ogg")):
        by_language[path.stem.split("-")[1]].append(sentence(path))
    for language, sentences in by_language.items():
        made |= {f"alone in {language}/{number}": one for number, one in enumerate(sentences)}
        for number in range(ORDERS):
            sounds, texts = zip(*(sentences[index] for index in chance.permutation(len(sentences))), strict=True)
            joined = np.concatenate(sounds)
            noise = levelled(lfilter([1], [1, -0.9], chance.normal(size=len(joined)))) * 10 ** (-NOISE_DB / 20)
            made[f"joined in {language}/{number}"] = joined, " ".join(texts)
            made[f"noisy in {language}/{number}"] = joined + noise, " ".join(texts)
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model-set", default="auto")
    arguments = parser.parse_args()
    made, counts = recordings(arguments.folder), defaultdict(lambda: np.zeros(2, int))
    with tempfile.TemporaryDirectory() as scratch:
        for name, (samples, _) in made.items():
            (path := Path(scratch, f"{name}.wav")).parent.mkdir(exist_ok=True)
            wavfile.write(path, SAMPLE_RATE, samples)
        results = run(scratch, Path(scratch, "out"), model_set=arguments.model_set, isolated=True)
        for name, result in results.items():
            texts = made[name][1], " ".join(word.text for word in result.words)
            said, heard = (re.findall(r"\w+", text.lower()) for text in texts)
            counts[name.split("/")[0]] += Levenshtein.distance(said, heard), len(said)
    for condition, (errors, words) in {**counts, "all": sum(counts.values())}.items():
        print(f"{condition}: {errors / words:.1%} of {words} words")
    print(f"words took {results.seconds['words']:.0f} s")


if __name__ == "__main__":
    main()
