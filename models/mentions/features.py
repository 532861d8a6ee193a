"""What the attribution model is told besides the words. Each is scaled to lie near the range 0 to 2."""

from typing import NamedTuple


class MentionFeatures(NamedTuple):
    is_full: float
    is_given: float
    is_family: float
    to_run_end: float
    from_run_start: float
    at_run_end: float
    at_run_start: float
    other_mentions: float
    other_sayers: float
    is_first_mention: float
    other_names_before: float
    other_names_after: float
    is_said_again: float
    sayer_share: float
    is_sayers_first_run: float
    is_sayers_last_run: float
    is_first_run: float
    is_last_run: float


class SlotFeatures(NamedTuple):
    """Of one speaker run that the mention may name."""

    seconds_away: float
    runs_away: float
    length: float
    brevity: float
    is_voices_first_run: float
    is_voices_last_run: float
    voice_share: float
    voice_runs: float
    times_voice_says_name: float
    share_voice_says_name: float
    is_next_voice: float
    is_last_voice: float
    gender_fit: float


class PairFeatures(NamedTuple):
    """Of one name and one voice. A vote is what the reader made of one mention."""

    best_vote: float
    best_full_vote: float
    best_is_own: float
    best_is_behind: float
    best_is_far: float
    """Whose turn the best vote is for: the speaker's own, an earlier voice's, or one beyond the next."""
    sides_agree: float
    """Whether it is named in two ways of three: before it speaks, as it speaks, and after."""
    weight: float
    full_weight: float
    given_weight: float
    family_weight: float
    office_weight: float
    shared_part_weight: float
    """Of lone names and offices that fit other people too."""
    own_votes: float
    talk_of_name: float
    mentions: float
    mean_vote: float
    mean_full_vote: float
    best_rival_name: float
    best_stranger: float
    """The weight of a lone name that fits nobody known."""
    other_office: float
    """The weight of addresses by another office than the name has."""
    share_among_names: float
    best_rival_voice: float
    share_among_voices: float
    voice_runs: float
    voice_share: float
    voice_length: float
    gender_agrees: float
    gender_disagrees: float


class RivalFeatures(NamedTuple):
    """How a pair stands once every pair has a probability."""

    first_round: float
    weight_by_elimination: float
    rival_name: float
    rival_name_log_odds: float
    rival_voice: float
    rival_voice_log_odds: float
