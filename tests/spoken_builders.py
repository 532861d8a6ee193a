"""Builds the cues of a conversation from its text, with the shipped name tagger."""

from collections import defaultdict
from dataclasses import replace

from castlist.fusion.names.attribution import attribute
from castlist.fusion.names.spelling import respell
from castlist.models.mentions.attribution import AttributionModel
from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.records.names.name_list import ListedPerson, NameList
from tests.builders import Programme, caption

WORD_S = 0.35


def listing(*names):
    return NameList(tuple(ListedPerson(name) for name in names))


def conversation(*lines, shown=()):
    """Each line is `voice: text`. `shown` are names in captions."""
    programme = Programme()
    for voice, text in (line.split(": ", 1) for line in lines):
        programme.shot(WORD_S * len(text.split()), voice, text=text)
    cues = programme.cues(captions=[caption(0, 1, name) for name in shown])
    return replace(cues, mentions=find_mentions(cues.words, NameTagger.load()))


def chances(cues, name_list=None):
    """The probability of each voice and full name, from speech alone."""
    name_list = name_list or NameList()
    doubts = defaultdict(lambda: 1.0)
    for claim in attribute(respell(cues, name_list), name_list, AttributionModel.load()).attributions:
        if not claim.partial:
            doubts[cues.turns[claim.turn].voice, claim.name] *= 1 - claim.probability
    return {pair: 1 - doubt for pair, doubt in doubts.items()}


def names_given(cues, name_list=None):
    return {voice: name for (voice, name), chance in chances(cues, name_list).items() if chance > 0.5}
