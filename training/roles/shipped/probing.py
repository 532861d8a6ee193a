"""Fits the linear probes of the sentence encoder."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from anyascii import anyascii
from sklearn.linear_model import LogisticRegression, Ridge

from ....models.roles.probes import TITLE_KINDS, Probes, Terms, term_table, terms_in, title_features
from ....models.roles.sentences import Encode
from ....records import Floats
from ...transcripts import Episode

JOBS = TITLE_KINDS[:5]
_JOURNALIST = re.compile(
    r"host|anchor|analyst|comment|contribut|column|critic|report|correspond|journalis|editor|writer|cnn|nbc|npr|news"
)
TITLE_FREEDOM = 10.0
PHRASES, VOCABULARY = 400, 6000
MEANING_PENALTY, TERM_PENALTY = 4.0, 2.0
"""With less, the probes learn what the training programmes are about."""


def title_examples(left_out: Collection[str] = ()) -> list[tuple[str, str]]:
    """Titles with their kinds: alone, with an outlet or a place, and as said aloud. Languages can be left out."""
    languages = tomllib.loads(Path(__file__).with_name("titles.toml").read_text(encoding="utf-8"))
    examples, places = [], languages["en"]["place"].lower().split("|")
    for language in sorted(languages.keys() - set(left_out)):
        random, lines = Random(language), {kind: text.lower().split("|") for kind, text in languages[language].items()}
        for kind in TITLE_KINDS:
            examples += [(title, kind) for title in lines.get(kind, ())]
        for kind in JOBS:
            for title in lines[kind]:
                extras = {extra: random.choice(lines[extra]) for extra in ("outlet", "place", "lead") if extra in lines}
                forms = [f"{title}, {extras['place']}", f"{title} {extras['place']} {random.choice(places)}"]
                if (plain := anyascii(f"{title} {extras['place']}")) != f"{title} {extras['place']}" and title[0] < "ɐ":
                    forms.append(plain)  # as a reader that knows no accents gives it
                if "outlet" in extras and kind in JOBS[:3]:
                    forms += [f"{extras['outlet']} {title}", f"{title} {random.choice(lines['outlet'])}"]
                forms += [f"{extras['lead']} {title}"] if "lead" in extras else []
                examples += [(form, kind) for form in forms]
                if "former" in lines and kind != "other":
                    examples.append((f"{random.choice(lines['former'])} {title}", "other"))
    return examples


def _examples_in(episodes: Sequence[Episode]) -> list[tuple[str, str]]:
    """The publishers' labels of guests, which vary as no list does, and scraps of hosts' speech that are no title."""
    turns, random = [turn for episode in episodes for turn in episode.turns], Random(0)
    labels = sorted({turn.label.lower() for turn in turns if turn.role == "other" and turn.label})
    said = random.choices([turn.text.lower().split() for turn in turns if turn.role == "host"], k=PHRASES)
    scraps = [" ".join(words[-20:][: random.randint(2, 7)]) for words in said]
    examples = [(label, "other") for label in labels] + [(scrap, "phrase") for scrap in scraps]
    return [(text, kind) for text, kind in examples if not _JOURNALIST.search(text)]


def role_probes(titles: Probes, vectors: Floats, terms: Sequence[Sequence[Terms]], seconds: Floats) -> Probes:
    """`seconds` has each person's weight in each role. `titles` brings the title probe and the vocabulary."""
    weights = seconds.sum(axis=1)
    roles = seconds / weights[:, None]
    weights = weights / (roles @ np.sqrt(weights @ roles))  # rare roles count for more
    by_meaning, by_terms = [], []
    for place, own in zip(vectors.swapaxes(0, 1), terms, strict=True):
        rows = ~np.isnan(place[:, 0])
        shares = weights[rows] / weights[rows].mean()
        fitted = Ridge(MEANING_PENALTY).fit(place[rows], roles[rows], shares)
        by_meaning.append(np.vstack([fitted.coef_.T, fitted.intercept_]))
        table, centred = term_table(own, titles.vocabulary)[rows], roles[rows] - np.average(roles[rows], 0, shares)
        by_terms.append(Ridge(TERM_PENALTY, fit_intercept=False, tol=1e-2).fit(table, centred, shares).coef_.T)
    return replace(titles, meanings=np.array(by_meaning, np.float32), terms=np.array(by_terms, np.float32))


def vocabulary_of(episodes: Sequence[Episode]) -> Terms:
    """The terms that are commonest in the source where they are second commonest, so that none is one channel's."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for episode in episodes:
        counts[episode.source].update(terms_in(turn.text for turn in episode.turns).tolist())
    found = Counter(term for own in counts.values() for term, count in own.items() if count > 2)
    second = {term: sorted(own[term] for own in counts.values())[-2] for term, sources in found.items() if sources > 1}
    return np.array(sorted(sorted(second, key=lambda term: (-second[term], term))[:VOCABULARY]), np.uint32)


def title_probes(episodes: Sequence[Episode], encode: Encode, left_out: Collection[str] = ()) -> Probes:
    """With the vocabulary, and as yet nothing for the passages."""
    titles, kinds = zip(*title_examples(left_out), *_examples_in(episodes), strict=True)
    fitted = LogisticRegression(C=TITLE_FREEDOM, class_weight="balanced", max_iter=300, tol=1e-3)
    fitted.fit(title_features(titles, encode(titles)), list(map(TITLE_KINDS.index, kinds)))
    blank = np.zeros(0, np.float32)
    return Probes(
        np.vstack([fitted.coef_.T, fitted.intercept_], dtype=np.float32), blank, vocabulary_of(episodes), blank
    )
