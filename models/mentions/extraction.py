"""Person names in the transcript."""

from collections.abc import Sequence

from ...records import Mention, Word
from .tagger import NameTagger
from .timed_tokens import Transcript


def find_mentions(words: Sequence[Word], tagger: NameTagger) -> tuple[Mention, ...]:
    """Every name as the recogniser spelt it, full or not, without titles."""
    transcript = Transcript(words)
    mentions = (transcript.mention(name.start, name.end, name.probability) for name in tagger.find(transcript.texts))
    return tuple(mention for mention in mentions if mention)
