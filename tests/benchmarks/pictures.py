"""Measures how many whole boards are read rightly, in fonts and piece sets not trained on.

python -m tests.benchmarks.pictures FOLDER [development|test] [PICTURES OF EACH GAME] [GAME...]

FOLDER holds these Debian packages, unpacked as in assets/README.md: pychess scid-data
fonts-symbola fonts-cabin fonts-cantarell fonts-crosextra-caladea fonts-crosextra-carlito fonts-go
fonts-lato fonts-league-spartan fonts-linuxlibertine fonts-oxygen. The reader was worked on with
the development pictures. The test pictures have other fonts, piece sets and seeds.
"""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from arena.pictures.files import open_picture
from arena.pictures.reading import read
from games.arranging import cells_of
from games.errors import InputError
from tests.arena.pictures.screenshots import Artwork, sample

GAMES = ("chess", "checkers", "othello", "go", "go13", "puzzle8", "puzzle15")
FONTS = {
    "development": "Lato-Regular Lato-Bold Caladea-Regular Go-Mono Oxygen-Sans",
    "test": "Carlito-Regular Cantarell-Regular Cabin-Bold LinLibertine_R LeagueSpartan-Bold",
}


def held_out(root, split):
    fonts = {path.stem: path for path in (root / "usr/share/fonts").rglob("*.[ot]tf")}
    pychess, scid = root / "usr/share/pychess/pieces", root / "usr/share/scid/img/pieces"

    def drawn(name):
        paths = [pychess / name / f"{side}{kind}.svg" for side in "wb" for kind in "pnbrqk"]
        files = [subprocess.check_output(["rsvg-convert", "-h", "160", path]) for path in paths]
        return [Image.open(io.BytesIO(each)).convert("RGBA") for each in files]

    def strip(name):
        image = Image.open(next((scid / name).glob("*_95.png"))).convert("RGBA")
        return [image.crop((95 * at, 0, 95 * at + 95, 95)) for at in range(12)]

    if split == "development":
        sets = [(pychess / "ttf/cases.ttf", "pnbrqkomvtwl"), drawn("kosal")]
    else:
        sets = [
            (fonts["Symbola_hint"], "♙♘♗♖♕♔♟♞♝♜♛♚"),
            (pychess / "ttf/kingdom.ttf", "pnbrqkomvtwl"),
        ]
        sets += [drawn("chessmonk"), strip("Eboard"), strip("Good Companion")]
    return Artwork([fonts[name] for name in FONTS[split].split()], sets)


def measure(name, artwork, seeds, folder):
    """Count the outcomes. A board that is right but for its way up counts as wrong."""
    outcomes, seconds = [], []
    for seed in seeds:
        position, diagram, (data, suffix) = sample(name, artwork, seed)
        (path := folder / f"{name}-{seed}{suffix}").write_bytes(data)
        started, truth = time.process_time(), np.array(cells_of(position))
        try:
            reading = read(open_picture(path), position.game)
        except InputError:
            outcome = "refused"
        else:
            is_wrong = reading.cells != truth
            outcome = "wrong, marked" if reading.is_doubtful[is_wrong].all() else "wrong, unmarked"
            if not is_wrong.any():
                outcome = "right"
            elif (reading.turned().cells == truth).all():
                outcome = "upside down"
        seconds.append(time.process_time() - started)
        if name == "chess" and outcome != "right":
            outcome += f" (set {[*map(id, artwork.piece_sets)].index(id(diagram.pieces))})"
        outcomes.append(outcome)
    counts = ", ".join(f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes)))
    print(f"{name}: {counts}; median {np.median(seconds):.2f} s, most {max(seconds):.2f} s")


def main(root, split="test", count="100", *names):
    artwork = held_out(Path(root), split)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or GAMES:
            measure(name, artwork, [f"{split}{at}" for at in range(int(count))], Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
