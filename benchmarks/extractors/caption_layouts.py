"""Caption accuracy on staged layouts: `python benchmarks/extractors/caption_layouts.py DATA_DIR VIDEO_DIR`.

The videos are made once, with this machine's fonts, and kept in VIDEO_DIR.
"""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import typer
from caption_staging import ANIMATIONS, ENCODINGS, HEIGHT, RATE, WIDTH, Overlay, Text, draw, write_video
from captions import CaptionReader, match, slip_s
from faker import Faker
from matplotlib import font_manager
from PIL import Image

from castlist.models.ocr.caption_model import WEIGHTS, CaptionModel
from castlist.pipeline.decoding.pictures import read_frames
from castlist.records import Caption, Span, tidy_name
from castlist.records.names.keys import bare_name
from castlist.training.captions.corpora import HELD_OUT_FOLD, read_screen_text

SCENE_S = 4.0
FOOTAGE = ("tv_interview_split.mp4", "tv_aljazeera_anchor_report.mp4", "tv_cspan_debate_split.mp4", "multivsr_fr.mp4")
FONTS = ("DejaVu S", "Liberation S", "Roboto", "Open Sans", "Arial", "Helvetica", "Verdana", "Georgia")
CAPTIONS = (
    "two lines",
    "title above",
    "one line",
    "title beside",
    "name only",
    "two people",
    "split name",
    "mid frame",
)
OTHERS = ("headline", "two-line headline", "credit", "byline", "quotation", "subtitles", "place tag", "team list")
_FRENCH_TITLES = ("Maire de Brest", "Agricultrice bio", "Députée (LR) du Doubs", "A perdu sa maison", "Politologue")
_ENDINGS = {
    "en": ("quits after vote", "faces new inquiry", "found guilty of fraud", "to meet union leaders", "dies aged 91"),
    "fr": (
        "mis en examen",
        "quitte le gouvernement",
        "reçu à l'Élysée",
        ": le procès s'ouvre",
        "annonce sa candidature",
    ),
}


@dataclass(frozen=True)
class Person:
    written: str
    title: str
    language: str


def lay_out(layout: str, people: list[Person], rng: random.Random) -> tuple[list[Text], list[Person]]:
    """The texts of one overlay, and the people whom it introduces."""
    first, second = people[:2]
    name, title, french = first.written, first.title, first.language == "fr"
    size = rng.uniform(0.038, 0.06)
    small, centred = size * rng.uniform(0.65, 0.9), rng.random() < 0.25
    x, y = 0.5 if centred else rng.uniform(0.06, 0.15), rng.uniform(0.68, 0.75)
    ending = rng.choice(_ENDINGS[first.language])
    headline = f"{bare_name(name)} {ending}"

    def stack(*lines: tuple[str, float], x: float = x, y: float = y, centred: bool = centred) -> list[Text]:
        baselines = [y + sum(1.3 * height for _, height in lines[1 : row + 1]) for row in range(len(lines))]
        return [Text(words, x, at, height, centred) for (words, height), at in zip(lines, baselines, strict=True)]

    given, _, family = bare_name(name).partition(" ")
    quotation = (
        ("« Nous ne reviendrons pas sur", "cette décision, quoi qu'il en", "coûte à notre pays »")
        if french
        else ("“We will not go back on this", "decision, whatever it may", "cost the country”")
    )
    texts = {
        "two lines": stack((name, size), (title, small)),
        "title above": stack((title, small), (name, size)),
        "one line": stack((f"{name}{rng.choice([', ', ' | ', ' - ', '  '])}{title}", 0.036)),
        "title beside": [Text(name, 0.25, y, 0.04, centred=True), Text(title, 0.48, y, 0.032)],
        "name only": stack((name, size)),
        "two people": [
            text
            for person, middle in ((first, 0.26), (second, 0.74))
            for text in stack((person.written, 0.042), (person.title, 0.03), x=middle, centred=True)
        ],
        "split name": stack((given, size), (family, size), (title, small), y=0.62),
        "mid frame": stack(
            (name, size), (title, small), x=rng.choice([0.05, 0.45]), y=rng.uniform(0.25, 0.5), centred=False
        ),
        "headline": stack((headline.upper(), 0.042)),
        "two-line headline": stack((bare_name(name).upper(), size), (ending.upper(), size)),
        "credit": stack((rng.choice(["Montage", "Images"] if french else ["Camera", "Producer"]), small), (name, size)),
        "byline": stack((f"Reportage : {name}, {second.written}" if french else f"Report by {name}", 0.034)),
        "quotation": stack(*((line, size) for line in quotation), (name, small), (title, small), y=0.35),
        "subtitles": stack(
            (f"{'Merci à' if french else 'I spoke to'} {tidy_name(bare_name(name))}", 0.045), x=0.5, centred=True
        ),
        "place tag": stack(
            (
                rng.choice(
                    ["Saint-Jean-de-Luz", "Bourg-Saint-Maurice"]
                    if french
                    else ["Santa Monica", "Fort Myers", "Chapel Hill"]
                ),
                size,
            ),
            y=rng.choice([0.1, y]),
        ),
        "team list": stack(*((bare_name(person.written), 0.045) for person in people), y=0.35),
    }[layout]
    return texts, [] if layout in OTHERS else people[: 2 if layout == "two people" else 1]


def cast(data: Path, rng: random.Random) -> list[list[Person]]:
    """Captions that training never saw, and French ones with Faker's names, which are in the model's lexicon."""
    gold = (record for record in read_screen_text(data, "aapb-gold") if record.fold == HELD_OUT_FOLD)
    real = {r.name.strip(): r.titles[0].strip() for r in gold if r.name and r.titles and " " in bare_name(r.name)}
    english = [Person(name, title, "en") for name, title in real.items() if len(name) < 24 and len(title) < 32]
    faker = Faker("fr_FR")
    faker.seed_instance(0)
    names = (f"{faker.first_name()} {rng.choice([str.upper, str])(faker.last_name())}" for _ in range(200))
    return [english, [Person(name, rng.choice(_FRENCH_TITLES), "fr") for name in names]]


def load_footage(data: Path) -> list[Image.Image]:
    """The upper part of real clips, which has people and cuts but no overlays."""
    footage = []
    for clip in FOOTAGE:
        for frame in read_frames(data / "clips" / clip):
            if round(frame.time * 25) % 5 in (0, 2) and frame.time < 24:
                picture = Image.fromarray(frame.image(WIDTH)[..., ::-1])
                footage.append(picture.resize((WIDTH, HEIGHT), box=(0, 0, 0.8 * picture.width, 0.7 * picture.height)))
    return footage


def main(data: Path, videos: Path, scenes: int = 160, seed: int = 0, weights: Path = WEIGHTS) -> None:
    fonts = sorted(Path(f.fname) for f in font_manager.fontManager.ttflist if f.name.startswith(FONTS))
    fonts = [font for font in fonts if not any(kind in font.name for kind in ("Thin", "Light", "Display", "Mono"))]
    reader, people, footage = CaptionReader(CaptionModel.load(weights)), cast(data, random.Random(0)), []
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    slips = []
    videos.mkdir(parents=True, exist_ok=True)
    for scene in range(scenes):
        rng = random.Random(f"{seed} {scene}")
        layouts = CAPTIONS * 3 + OTHERS
        layout, animation, encoding = layouts[scene % len(layouts)], rng.choice(ANIMATIONS), rng.choice(ENCODINGS)
        texts, introduced = lay_out(layout, rng.sample(rng.choice(people), 4), rng)
        start = rng.uniform(0.6, 1.0)
        span = Span(start, start + (1.0 if animation != "type" and rng.random() < 0.25 else 2.5))
        overlays = [Overlay(texts, span, animation)]
        if rng.random() < 0.5:
            ticker = "Peter Novak wins the vote  •  Anna Ruiz  •  Markets close higher  •  Storm warning for the coast"
            overlays += [Overlay([Text(ticker, 0, 0.98, 0.036)], Span(0, SCENE_S), "crawl")]
            overlays += [Overlay([Text("TALKS RESUME AS DEADLINE NEARS", 0.08, 0.915, 0.05)], Span(0, SCENE_S))]
        path = videos / f"{seed}-{scene}.mkv"
        if not path.exists():
            footage = footage or load_footage(data)
            first, font = rng.randrange(len(footage) - round(SCENE_S * RATE)), rng.choice(fonts)
            layers = [(overlay, draw(overlay.texts, font, rng)) for overlay in overlays]
            write_video(path, footage[first : first + round(SCENE_S * RATE)], layers, encoding)
        truth = [Caption(span, tidy_name(bare_name(person.written)), "") for person in introduced]
        found = reader.captions(read_frames(path))
        pairs = [(caption, true) for caption in found if (true := match(caption, truth))]
        slips += [slip_s(*pair) for pair in pairs if animation != "type"]  # typed text has no one start
        outcome = len(truth), len({true for _, true in pairs}), len(found) - len(pairs)
        for group in ("all", layout, animation, encoding, f"{span.duration:.1f} s"):
            counts[group] = [total + count for total, count in zip(counts[group], outcome, strict=True)]
        if outcome[0] != outcome[1] or outcome[2]:
            shown, names = [text.words for text in texts], [caption.name for caption in found]
            print(f"{path.name} ({layout}, {animation}, {encoding}): {shown} gave {names}")
    print("| Scenes | Captions | Read exactly | False or misread |\n|---|---|---|---|")
    for group in ("all", *CAPTIONS, *OTHERS, *ANIMATIONS, *ENCODINGS, "1.0 s", "2.5 s"):
        print("|", group, "|", " | ".join(map(str, counts[group])), "|")
    close = sum(slip <= 0.25 for slip in slips) / len(slips)
    print(f"starts and ends: median slip {median(slips):.2f} s, {close:.0%} within 0.25 s")


if __name__ == "__main__":
    typer.run(main)
