"""Finds the manual's commands and examples, and makes stand-ins for the files that they name."""

import re
import shlex
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import games
from games import formats
from games.record import Record
from tests.arena.pictures.screenshots import drawn
from tests.support import EXAMPLE, ROOT, program, random_game

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"(?:\$ )?(?:\w+=\S+ )*(?:arena|\./run)((?: .*)?)")
PLACEHOLDER = re.compile(r"\[?[A-Z]+(\.\w+)?\]?|\.\.\.")
FILE_NAME = re.compile(r"(?<![\w./])(?:\./\w+|[\w/-]+\.[a-z]{2,5}\b|[\w-]+/(?![\w.]))")
RANDOM_BOT = "import random\nchoose = lambda position, _: random.choice(position.legal_moves())\n"
POLYGLOT_E4 = bytes.fromhex("463b96181691fc9c 031c 0001 00000000")


@dataclass(frozen=True)
class Command:
    """The words after `arena`. A sketch names a command or options without being one to type."""

    page: Path
    words: tuple[str, ...]
    is_sketch: bool

    def __str__(self):
        return f"{self.page.name}: {shlex.join(self.words)}"[:100]


def blocks(page, language):
    return [text for kind, text in BLOCK.findall(page.read_text("utf-8")) if kind == language]


def commands(page):
    """List the commands in a page's blocks, then those in its running text and tables."""
    text = page.read_text("utf-8")
    typed = "".join(block for kind, block in BLOCK.findall(text) if kind not in ("python", "toml"))
    lines = [(line.strip(), False) for line in typed.replace("\\\n", " ").splitlines()]
    lines += [(" ".join(each.split()), True) for each in BLOCK.sub("", text).split("`")[1::2]]
    found = []
    for line, is_inline in lines:
        if match := COMMAND.fullmatch(line):
            words = tuple(shlex.split(match[1], comments=True))
            has_no_argument = all(word.startswith("-") for word in words[1:2])
            is_sketch = any(map(PLACEHOLDER.fullmatch, words)) or (is_inline and has_no_argument)
            if words[:1] != ("test",):
                found.append(Command(page, words, is_sketch))
    return list(dict.fromkeys(found))


def make_stand_ins(words):
    """Create in the working folder each file that some words name for reading."""
    inputs = [word for before, word in zip(("", *words), words, strict=False) if before != "--out"]
    named = [word for word in words if word.partition("(")[0] in games.names()]
    for name in FILE_NAME.findall(" ".join(inputs)):
        if not Path(name).exists():
            _make(name, named[0] if named else "chess")


def _make(name, spec):
    path = Path(name)
    if name.endswith("/"):
        path.mkdir()
        for student in ("ann", "bob"):
            _make(f"{name}{student}.py", spec)
    elif name == "connect_four.py":
        shutil.copy(EXAMPLE / name, path)
    elif name.startswith("./"):
        path.symlink_to(program("stockfish"))
    elif path.suffix == ".toml":
        path.write_text(blocks(ROOT / "docs/tournaments.md", "toml")[0])
        make_stand_ins(["students/"])
    elif path.suffix == ".rules":
        shutil.copy(ROOT / f"assets/rules/{games.load(spec).name}.rules", path)
    elif path.suffix == ".zip":
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            for file in ("ann.py", "bob.py") if path.stem == "submissions" else ("bot.py",):
                archive.writestr(file, _text_for(".py", spec))
    elif path.suffix == ".png":
        drawn(spec, games.load(spec).start_text).save(path)
    elif path.suffix == ".bin":
        path.write_bytes(POLYGLOT_E4)
    elif text := _text_for(path.suffix, spec):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def _text_for(suffix, spec):
    if suffix == ".py":
        return RANDOM_BOT + "evaluate = heuristic = lambda position, **options: 0\n"
    if suffix in (".pgn", ".pdn", ".sgf", ".txt"):
        ends = (random_game(games.load(spec), seed, 70) for seed in range(12))
        return "".join(formats.write(Record.of(end)) for end in ends)
    if suffix in (".epd", ".obf", ".tsv"):
        game = games.load(spec)
        return str(game.shuffle(1, 10) if game.is_puzzle else random_game(game, 1, 4))
    return None
