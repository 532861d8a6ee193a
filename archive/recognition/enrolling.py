"""Takes samples for a gallery from a finished run."""

from collections import defaultdict
from pathlib import Path

from ...fusion.revision.draft import key_of_name
from ...fusion.revision.recognition import SIDES
from ..index import with_index
from ..totals.namesakes import namesake_numbers
from ..update import update
from .gallery import Sample
from .matches import load_profiles


def samples_of_run(out: Path, name: str | None = None) -> dict[str, list[Sample]]:
    """By name, for everyone with direct evidence, or for one of them. Of namesakes, the one seen most is taken."""
    update(out)
    seeds, namesakes = with_index(out, lambda index: (load_profiles(index, "is_seed"), namesake_numbers(index, out)))
    spellings: dict[str, str] = {}
    samples: dict[str, list[Sample]] = defaultdict(list)
    for seed in sorted(seeds.values(), key=lambda seed: (seed.video, seed.person)):
        key = key_of_name(seed.name)
        if seed.is_seed and (seed.video, key) not in namesakes and key_of_name(name or seed.name) == key:
            own = samples[spellings.setdefault(key, seed.name)]
            own += [Sample(side, seed.video, found) for side in SIDES if (found := getattr(seed, side))]
    return samples
