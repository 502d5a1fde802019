"""Measures how many whole boards are read rightly, in fonts and piece sets not trained on.

python -m tests.benchmarks.pictures FOLDER [development|test] [PICTURES OF EACH GAME] [GAME...]

FOLDER holds these Debian packages, unpacked as in assets/README.md: pychess scid-data xboard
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
    """Return the artwork, and the names of its piece sets."""
    fonts = {path.stem: path for path in (root / "usr/share/fonts").rglob("*.[ot]tf")}
    pychess, scid = root / "usr/share/pychess/pieces", root / "usr/share/scid/img/pieces"

    def drawn(paths):
        files = [subprocess.check_output(["rsvg-convert", "-h", "160", path]) for path in paths]
        return [Image.open(io.BytesIO(each)).convert("RGBA") for each in files]

    def strip(name):
        image = Image.open(next((scid / name).glob("*_80.png"))).convert("RGBA")
        return [image.crop((80 * at, 0, 80 * at + 80, 80)) for at in range(12)]

    if split == "development":
        sets = {"Symbola": (fonts["Symbola_hint"], "♙♘♗♖♕♔♟♞♝♜♛♚")}
        for name in ("cases", "kingdom"):
            sets[name] = (pychess / f"ttf/{name}.ttf", "pnbrqkomvtwl")
        for name in ("kosal", "chessmonk"):
            sets[name] = drawn(pychess / name / f"{a}{b}.svg" for a in "wb" for b in "pnbrqk")
        sets |= {name: strip(name) for name in ("Eboard", "Good Companion")}
    else:
        kinds = ("Pawn", "Knight", "Bishop", "Rook", "Queen", "King")
        xboard = root / "usr/share/games/xboard/themes/default"
        sets = {
            "cheq": (pychess / "ttf/cheq.ttf", "phbrqkojntwl"),
            "XBoard": drawn(xboard / f"{a}{b}.svg" for a in ("White", "Black") for b in kinds),
        }
        sets |= {name: strip(name) for name in ("Merida1", "Fantasy2")}
    return Artwork([fonts[name] for name in FONTS[split].split()], [*sets.values()]), [*sets]


def measure(name, artwork, set_names, seeds, folder):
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
        if name == "chess":
            outcome += f" ({set_names[[*map(id, artwork.piece_sets)].index(id(diagram.pieces))]})"
        outcomes.append(outcome)
    counts = ", ".join(f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes)))
    times = f"median {np.median(seconds):.2f} s, most {max(seconds):.2f} s"
    print(f"{name}: {counts}; {times}, {sum(each > 1 for each in seconds)} over a second")


def main(root, split="test", count="100", *names):
    artwork, set_names = held_out(Path(root), split)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or GAMES:
            seeds = [f"{split} {at}" for at in range(int(count))]
            measure(name, artwork, set_names, seeds, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
