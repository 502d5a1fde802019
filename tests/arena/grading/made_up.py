"""A made-up class, in the shapes in which sites and students' computers hand work in."""

import io
import tarfile
import unicodedata
import zipfile
from pathlib import Path

PICK = """import random
def pick(position, salt):
    return random.Random(f"{salt} {position}").choice(position.legal_moves())
"""
MAC_LITTER = {"__MACOSX/work/._bot.py": b"\0\5\26\7def choose(", "work/.DS_Store": b"\0\0\0\1Bud1"}


def bot(salt, top=""):
    """A bot that always plays the same move in a position, and unlike a bot with another salt."""
    body = f"    print('secret of', {salt!r})\n    return pick(position, {salt!r})\n"
    return f"{PICK}{top}\ndef choose(position, limits):\n{body}"


def using(statement, salt):
    """A bot that gets `pick` by an import."""
    return f"{statement}\ndef choose(position, limits):\n    return pick(position, {salt})\n"


def as_bytes(contents):
    return contents.encode() if isinstance(contents, str) else contents


def zipped(files, encoding=None):
    """Make a zip. With an encoding, its names are not marked as UTF-8, as from macOS or Windows."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            info = (Unmarked if encoding else zipfile.ZipInfo)(name)
            archive.writestr(info, as_bytes(contents), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def from_a_mac(files):
    return zipped({unicodedata.normalize("NFD", n): files[n] for n in files} | MAC_LITTER, "utf-8")


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, contents in files.items():
            (info := tarfile.TarInfo(name)).size = len(as_bytes(contents))
            archive.addfile(info, io.BytesIO(as_bytes(contents)))
    return data.getvalue()


def lay_out(files, folder="."):
    for name, contents in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(as_bytes(contents))


def canvas():
    return {
        "adamsada_1001_500001_bot.py": bot("ada"),
        "bakerben_1002_500002_bot-1.py": using("from helper import pick", 2),
        "bakerben_1002_500003_helper-2.py": PICK,
        "chenchao_LATE_1003_500004_work.zip": from_a_mac({"work/bot.py": bot("chao")}),
        "díazdora_1004_500005_agent.py": bot("dora"),
        "díazdora_1004_500006_report.pdf": b"%PDF",
        "evanseve_1005_500007_bot.py": bot("ada", "# All my own work."),
        "fordfay_1006_500008_bot.py": "def choose(position, limits)\n    return 1\n",
        "gillgus_1007_text.html": "<p>My laptop broke.</p>",
        "hallhana_1008_500009_hw.zip": zipped({"hw/bot.py": bot("hana")})[:150],
    }


def moodle():
    return {
        "Ivan Иванов_2001_assignsubmission_file_/bot.py": bot("ivan"),
        "Jo Smith_2002_assignsubmission_file_/bot.py": bot("jo"),
        "Jo Smith_2003_assignsubmission_file_/bot.py": bot("other jo"),
        "Kai O'Neil_2004_assignsubmission_file/hw.tar.gz": tarred({"hw/bot.py": bot("kai")}),
        "Kai O'Neil_2004_assignsubmission_onlinetext/onlinetext.html": "<p>Here it is.</p>",
        "李 雷_2005_assignsubmission_file_my_bot.py": bot("li"),
        "Mia Moss_2006_assignsubmission_file_/bot.py": bot("mia"),
        "Mia Moss_2006_assignsubmission_file_/bot_old.py": bot("old mia"),
        "Ned Novak_2007_assignsubmission_file_/bot.ipynb": "{}",
    }


def gradescope():
    groups = [["Olga Ortiz"], ["Pat Park", "Quinn Qi"], ["<b>Rae</b>"], ["=Sam()"], ["Tom Tran"]]
    metadata = "---\n" + "".join(
        f"submission_{30 + number}:\n  :submitters:\n"
        + "".join(
            f"  - :name: '{n}'\n    :sid: '00{number}{at}'\n    :email: s@example.org\n"
            for at, n in enumerate(names)
        )
        + "  :created_at: 2025-01-31 09:30:00.000000000 Z\n  :score: 0.0\n  :history: []\n"
        for number, names in enumerate(groups)
    )
    files = {
        f"submission_{30 + number}/bot.py": bot(names[0]) for number, names in enumerate(groups)
    }
    files["submission_34/bot.py"] = "def choose(position, limits):\n    return 'z99'\n"
    files["submission_metadata.yml"] = metadata
    return {f"assignment_77_export/{name}": text for name, text in files.items()}


def blackboard():
    def attempt(name, user, day, files):
        start = f"Game_bot_{user}_attempt_2025-01-{day}-09-30-00"
        listed = "".join(
            f"\tOriginal filename: {n}\r\n\tFilename: {start}_{n}\r\n\r\n" for n in files
        )
        receipt = (
            f"Name: {name} ({user})\r\nAssignment: Game_bot\r\nDate Submitted: Friday\r\n"
            f"Current Grade: Needs Grading\r\n\r\nComments:\r\nNone.\r\n\r\nFiles:\r\n{listed}"
        )
        return {f"{start}.txt": receipt} | {f"{start}_{n}": text for n, text in files.items()}

    forever = "def choose(position, limits):\n    while True: pass\n"
    return {
        **attempt("Uma Usher", "u_usher", 30, {"bot.py": "raise SystemExit  # choose = 1"}),
        **attempt("Uma Usher", "u_usher", 31, {"bot.py": bot("uma")}),
        **attempt(
            "Vic Vogel",
            "vvogel",
            31,
            {"main.py": using("from util import pick", 5), "util.py": PICK},
        ),
        **attempt("Wen Wu", "wwu", 31, {"code.zip": zipped({"code\\bot.py": bot("wen")})}),
        **attempt("Xia Xu", "xxu", 31, {"bot.py": forever}),
    }


def github_classroom():
    test = "from bot import choose\ndef test_it(): assert choose\n"
    repositories = {
        "yara-y": {"bot.py": bot("yara"), "tests/test_bot.py": test, "README.md": ""},
        "zed": {"src/bot.py": using("from lib.tools import pick", 7), "lib/tools.py": PICK},
        "abe99": {
            "pkg/__init__.py": "",
            "pkg/bot.py": using("from .tools import pick", 8),
            "pkg/tools.py": PICK,
        },
        "bea": {"bot.py": "import bots\nchoose = bots.load('alphabeta(depth=1)').choose\n"},
        "cal": {"bot.py": bot("cal", "import not_installed")},
    }
    return {
        f"game-bot-submissions/game-bot-{user}/{name}": text
        for user, files in repositories.items()
        for name, text in (files | {".git/HEAD": "ref: refs/heads/main"}).items()
    }


def by_hand():
    reads = "from pathlib import Path\nfrom tools import pick\nSALT = {}.read_text()"
    environment = {"venv/pyvenv.cfg": "", "venv/lib/other.py": bot("a library")}
    return {
        "Eli.py": b"\xef\xbb\xbf" + bot("eli").replace("\n", "\r\n").encode(),
        "Flo/player.py": bot("flo"),
        "Flo/test_player.py": bot("a stub for the test"),
        "Gil/Assignment 2/final/agent.py": bot("gil"),
        "Hal/src/bot.py": using(reads.format("Path('data/salt.txt')"), "SALT"),
        "Hal/src/tools.py": PICK,
        "Hal/data/salt.txt": "hal",
        "Ida/bot.py": bot("ida"),
        "Ida/bot - Copy.py": bot("ida"),
        "José.zip": zipped(
            {
                "bot.py": using(reads.format("Path('año.txt')"), "SALT"),
                "tools.py": PICK,
                "año.txt": "josé",
                "Thumbs.db": "",
            },
            "cp850",
        ),
        "Kim.zip": zipped({"inner.zip": zipped({"bot.py": bot("kim")} | environment)}),
        "Lou.tgz": tarred(
            {"./lou/bot.py": bot("lou", "import baseline"), "./lou/baseline.py": bot(0)}
        ),
        "Max.zip": from_a_mac(
            {
                "work/bot.py": using(reads.format("Path('né.txt')"), "SALT"),
                "work/tools.py": PICK,
                "work/né.txt": "max",
            }
        ),
        "Nia.zip": zipped({"bot.py": bot("nia"), "../../escaped.py": ""}),
        "Oz/bot.py": bot("oz").replace("choose", "choose_move"),
    }


WORKING = [
    *("adamsada", "bakerben", "chenchao", "díazdora", "evanseve"),
    *("Ivan Иванов", "Jo Smith (2002)", "Jo Smith (2003)", "Kai O'Neil", "李 雷"),
    *("Olga Ortiz", "Pat Park & Quinn Qi", "<b>Rae</b>", "=Sam()"),
    *("Uma Usher", "Vic Vogel", "Wen Wu", "yara-y", "zed", "abe99", "bea"),
    *("Eli", "Flo", "Gil", "Hal", "Ida", "José", "Kim", "Lou", "Max"),
]
FAULTY = {
    "fordfay": "crash: SyntaxError",
    "gillgus": "no .py files, only text.html",
    "hallhana": "hw.zip cannot be unpacked",
    "Mia Moss": "bot.py and bot_old.py each define choose",
    "Ned Novak": "export the notebook",
    "Tom Tran": "illegal move",
    "Xia Xu": "timeout",
    "cal": "No module named 'not_installed'",
    "Nia": "leads out of its folder",
    "Oz": "no function choose(position, limits)",
}


def hand_in():
    """Write the whole class into the working folder, and return what to name as the field."""
    exports = {
        "submissions.zip": zipped(canvas()),
        "AI-Game bot-123.zip": zipped(moodle()),
        "assignment_77_export.zip": zipped(gradescope()),
        "gradebook_AI_Game_bot.zip": zipped(blackboard()),
    }
    lay_out(exports | github_classroom())
    lay_out(by_hand(), "by hand")
    return [*exports, "game-bot-submissions", "by hand"]
