"""Seeded sequences of everything that a user does to a folder, against a plain model of what must hold."""

from random import Random

import pytest

from castlist.archive import load
from castlist.formats.text import read_table
from tests.archive.stand_in import SHOT_S, film, left_in, traces_of
from tests.builders import speaker_at

NAMES = {"a": "Annika Quillfeather", "b": "Bartholomew Rayburn", "c": "Cyprian Dunwoody", "d": "Delphine Foxglove"}
FILES = "mon.mp4", "tue.mp4", "week/mon.mp4"
STEPS = 16


class User:
    """Each recording shows two of the people under their captions, and a guest of its own, whom corrections name."""

    def __init__(self, desk, random):
        self.desk, self.random, self.home = desk, random, desk.out.parent
        self.files, self.casts = {}, []  # each file's take, and each take's bodies
        self.ids, self.corrected, self.forgotten, self.foreign = {}, {}, {}, {}

    def replace(self):
        take, bodies, file = len(self.casts), self.random.sample(sorted(NAMES), 2), self.random.choice(FILES)
        shots = [
            (body, NAMES[body], f"Thank you {NAMES[other]}.") for body, other in zip(bodies, bodies[::-1], strict=True)
        ]
        film(self.home / "tv" / file, *shots, (f"guest {take}",), take=take)
        self.casts.append(bodies)
        self.files[file] = take
        self.run()

    def rename(self):
        old, new = self.random.choice(sorted(self.files)), self.random.choice(FILES)
        (self.home / "tv" / new).parent.mkdir(exist_ok=True)
        (self.home / "tv" / old).replace(self.home / "tv" / new)
        self.files[new] = self.files.pop(old)

    def move(self):
        self.home = self.home.rename(self.home.with_name(self.home.name + "+"))

    def run(self):
        gallery = ["--gallery", self.home / "gallery"] * (self.home / "gallery").is_dir()
        options = self.random.choice([[], gallery, ["--language", self.random.choice(["en", "fr"])]])
        self.desk.do("run", self.home / "tv", "-o", self.home / "out", *options)
        by_path = {}
        for video, result in load(self.home / "out").items():
            if video not in self.ids.values():
                by_path[result.recording.path] = video
        for file, take in self.files.items():
            if take not in self.ids:
                self.ids[take] = by_path[str(self.home / "tv" / file)]

    def correct(self):
        take = self.random.choice(sorted(self.ids))
        if f"guest {take}" not in self.forgotten:
            name = self.corrected[take] = f"Guest Number{self.random.randrange(10**6):06}"
            self.desk.do("correct", self.home / "out", self.ids[take], "--at", 2.5 * SHOT_S, "--speaker", name)

    def enroll(self):
        if {body for take in self.ids for body in self.casts[take]} - self.forgotten.keys():
            self.desk.do("enroll", self.home / "gallery", self.home / "out")

    def forget(self):
        people = {body: NAMES[body] for take in self.ids for body in self.casts[take]}
        people |= {f"guest {take}": name for take, name in self.corrected.items()}
        if bodies := sorted(people.keys() - self.forgotten.keys()):
            body = self.random.choice(bodies)
            self.desk.do("forget", *self.home.glob("gallery"), self.home / "out", people[body])
            self.forgotten[body] = people[body]

    def add_file(self):
        video = self.random.choice([*self.ids.values(), "tue"])
        file = self.random.choice(["notes.txt", f"{video}/faces/mine.jpg", f"{video}/notes.txt", "tue-2/poster.webp"])
        if not (path := self.home / "out" / file).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.foreign.setdefault(file, f"mine {len(self.foreign)}"))

    def lose_index(self):
        (self.home / "out" / ".castlist" / "index.sqlite").unlink(missing_ok=True)

    def check(self):
        out = self.home / "out"
        results = load(out)
        assert sorted(results) == sorted(self.ids.values())
        assert {row["video"] for row in read_table(out / "people.csv", ["video"])} == set(results)
        for take, video in self.ids.items():
            people = {body: NAMES[body] for body in self.casts[take]} | {f"guest {take}": self.corrected.get(take)}
            expected = [None if body in self.forgotten else name for body, name in people.items()]
            assert [speaker_at(results[video], (shot + 0.5) * SHOT_S) for shot in range(3)] == expected
        assert {file: (out / file).read_text() for file in self.foreign} == self.foreign
        for body, name in self.forgotten.items():
            traces = [name.split()[-1].encode(), *traces_of(body)]
            assert left_in(out, traces) == left_in(self.home / "gallery", traces) == []


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_lost_and_nobody_forgotten_remains(desk, seed):
    user = User(desk, random := Random(seed))
    actions = "replace replace rename move run run correct correct enroll forget add_file lose_index"
    for action in ("replace", *random.choices(actions.split(), k=STEPS)):
        getattr(user, action)()
        user.check()
