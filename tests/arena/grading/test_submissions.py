"""From what a class hands in to its entrants. Nothing is played here."""

import io
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

import games
from arena.submissions import reading
from arena.submissions.intake import take_in
from arena.submissions.unpacking import Allowance, extract, files_under
from arena.tournament.options import Options
from games import InputError
from tests.arena.grading import made_up
from tests.arena.grading.made_up import bot, lay_out, zipped


@pytest.fixture
def read(tmp_path_factory):
    """Return each student's submission by name, with its problem or the name of its file."""

    def call(*sources, against="random", **options):
        values = {"game": "tictactoe", "bots": sources, "against": against} | options
        intake = take_in(Options.of(values), games.load("tictactoe"), tmp_path_factory.mktemp("in"))
        call.found = {each.name: each for each in (*intake.submissions, *intake.rejected) if each}
        return {name: each.problem or each.file.name for name, each in call.found.items()}

    return call


def unpacked(data, name="a.zip", megabytes=1, files=10):
    Path(name).write_bytes(data)
    extract(Path(name), Path("deep/out"), Allowance(megabytes, files))
    return [each.relative_to("deep/out").as_posix() for each in files_under(Path("deep/out"))]


@pytest.mark.parametrize("site", ["canvas", "moodle", "gradescope", "blackboard", "by_hand"])
def test_an_export_reads_the_same_zipped_unpacked_and_zipped_again_on_a_mac(read, site):
    files = getattr(made_up, site)()
    again = made_up.from_a_mac({f"work/{name}": files[name] for name in files})
    lay_out({"export.zip": zipped(files), "downloads/again.zip": again})
    lay_out(files, "export")
    assert read("export.zip") == read("export") == read("downloads")
    assert read.found.keys() <= {*made_up.WORKING, *made_up.FAULTY}
    assert len(read.found) >= 4


@pytest.mark.parametrize(
    ("file", "name", "id", "is_late"),
    [
        ("o_neilkai_late_12_3456_bot.py", "o_neilkai", "12", True),
        ("group3_12_3456_bot_2_12345_final.py", "group3", "12", False),
        ("LATE_anon_aB3xZ_3456_bot.py", "anon_aB3xZ", "anon_aB3xZ", True),
        ("Participant_87_assignsubmission_file/bot.py", "Participant", "87", False),
        ("HW_1_kai_attempt_2025-01-31-09-30-00_bot.py", "kai", "kai", False),
    ],
)
def test_sites_names(read, file, name, id, is_late):
    lay_out({f"export/{file}": bot(1)})
    assert [*read("export")] == [name]
    assert (read.found[name].id, read.found[name].is_late) == (id, is_late)


def test_clones_lose_the_assignments_name_wherever_they_lie(read):
    users = ("ann-a", "ann-b", "bob")
    lay_out({f"c/hw-1-{user}/{n}": bot(user) for user in users for n in ("bot.py", ".git/HEAD")})
    assert (*read("c"),) == users


@pytest.mark.parametrize(
    ("files", "sources", "names"),
    [
        ("ann/bot.py ann/run_1_20250131_log.txt", ["ann"], ["ann"]),
        ("ann/src/a.py bob/agent.py", ["ann", "bob"], ["ann", "bob"]),
        ("class/ann/bot.py", ["class"], ["ann"]),
        ("class/ann.py", ["class"], ["ann"]),
        ("class/bot1.py class/bot2.py", ["class"], ["bot1", "bot2"]),
        ("class/week1/ann/bot.py class/week1/bob/bot.py", ["class"], ["ann", "bob"]),
        (
            "class/ann.py class/ann/bot.py class/_old/bot.py class/runs/a/b",
            ["class"],
            ["ann (2)", "ann"],
        ),
        ("ann/bot.py ann/bot_old.py bob/bot.py", ["ann", "bob"], ["bob", "ann"]),
    ],
)
def test_a_folder_is_a_class_or_one_students(read, files, sources, names):
    lay_out({name: bot(name) for name in files.split()})
    assert [*read(*sources)] == names


def test_without_grading_a_folders_own_files_keep_their_names(read):
    lay_out({"ann/bot.py": bot(1, "DATA = 'data/book.txt'"), "ann/data/book.txt": ""})
    assert read("ann", against=()) == {"bot": "bot.py"}


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({"a.py": bot(1), "play.py": "from a import choose"}, {}, "a.py"),
        ({"a.py": "def best(p, l): pass", "b.py": "from a import best as choose"}, {}, "b.py"),
        ({"a.py": bot(1), "notes.py": "Remember to choose well."}, {}, "a.py"),
        ({"a.py": bot(1), "data.zip": b"not opened"}, {}, "a.py"),
        ({"a.py": bot(1), "kit/b.py": bot(2)}, {}, "a.py and kit/b.py each define choose"),
        ({"a.py": bot(1), "kit/b.py": bot(2)}, {"entry": "B.py"}, "b.py"),
        ({"a.py": bot(1), "b.py": "def evaluate(p): pass"}, {"as": "minimax"}, "b.py"),
        ({"b.py": "def evaluate(p): pass"}, {}, "name a search with --as"),
        ({"a.py": "class Bot:\n def choose(self): pass"}, {}, "at the top level of a.py"),
        ({"a.rar": "Rar!"}, {}, "only zip and tar"),
        ({".DS_Store": ""}, {}, "no files were handed in"),
    ],
)
def test_the_file_that_plays(read, files, options, expected):
    lay_out(files, "class/ann")
    lay_out({"class/bob/bot.py": bot(0, "evaluate = len")})
    assert expected in read("class", **options)["ann"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp850", name) for name in ("año.txt", "José/bot.py", "Übung 2/größe.txt")),
        ("cp866", "Иванов/данные.txt"),
        ("gb18030", "张三/bot.py"),
        ("cp932", "山田/データ.txt"),
        ("cp949", "김철수/bot.py"),
        ("big5", "作業/資料.txt"),
        ("utf-8", "Zoë/李.py"),
        (None, "Zoë/李.py"),
    ],
)
def test_names_in_a_zip_are_decoded(encoding, name):
    assert unpacked(zipped({name: ""}, encoding)) == [name]


@pytest.mark.parametrize("pack", [zipped, made_up.tarred])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        *(({name: ""}, "leads out") for name in ("../x", "a/../../x", "..\\x", "C:/x")),
        ({"/x": ""}, "leads out"),
        ({"a": bytes(2**19), "b": bytes(2**19 + 1)}, "more than 1 MB"),
        ({".git/a": bytes(21 * 2**20)}, "more than 20 MB"),
        (dict.fromkeys("abcdefghijk", ""), "more than 10 files"),
        ({"a/" * 50 + "b": ""}, "deep"),
        ({"a": "", "a/b": ""}, "cannot be unpacked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_archive_that_is_refused_leaves_nothing(pack, files, cause):
    name = "a.zip" if pack is zipped else "a.tgz"
    with pytest.raises(InputError, match=cause):
        unpacked(pack(files), name)
    assert sorted(map(str, Path().rglob("*"))) == [name, "deep"]


def test_litter_counts_for_nothing_and_links_are_not_made():
    litter = {f"{top}/{n}": "" for top in (".git", "env/lib", "__MACOSX") for n in range(20)}
    with zipfile.ZipFile(data := io.BytesIO(zipped(litter | {"env/pyvenv.cfg": ""})), "a") as file:
        (link := zipfile.ZipInfo("link")).external_attr = stat.S_IFLNK << 16
        file.writestr(link, "..")
        file.writestr("link/bot.py", "")
    assert unpacked(data.getvalue()) == ["link/bot.py"]
    with tarfile.open("a.tar", "w") as file:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, ".."
        file.addfile(link)
    extract(Path("a.tar"), Path("tar"), Allowance(1, 1))
    assert not any(Path("tar").iterdir())


def test_archives_within_archives_share_one_students_limit(read, monkeypatch):
    monkeypatch.setattr(reading, "STUDENT_MEGABYTES", 1)
    inner = zipped({"zeros": bytes(600_000)})
    lay_out({"class/ann.zip": zipped({"a.zip": inner, "b.zip": inner}), "class/bob.py": bot(1)})
    assert read("class") == {"bob": "bob.py", "ann": "b.zip holds more than 1 MB, unpacked"}


@pytest.mark.parametrize(
    ("export", "roster"),
    [
        (
            {"smithann_12_3456_bot.py": bot(1)},
            'Student,ID,SIS Login ID,Quiz (7)\n    Points Possible,,,12\n"Smith, Ann",12,as,3\n'
            '"Öz, Bob",13,bo,12\n"Student, Test",14,x,',
        ),
        (
            {"Ann S_12_assignsubmission_file_/bot.py": bot(1)},
            "Identifier;Full name;Grade\r\nParticipant 12;Smith, Ann;\r\nParticipant 13;Öz, Bob;",
        ),
        (
            {"hw-submissions/hw-annie/bot.py": bot(1)},
            'identifier,github_username,github_id,name\n"Smith, Ann",Annie,1,A\n"Öz, Bob",,,',
        ),
        ({"Ann_Smith/bot.py": bot(1)}, "Our class\n\nName\tMark\nSmith, Ann\t\n\nÖz, Bob\t"),
    ],
)
def test_a_class_list_gives_full_names_and_rows_for_missing_work(read, export, roster):
    lay_out(export, "export")
    lay_out({"class.csv": roster.encode("utf-8-sig"), "visitor.py": bot(2)})
    assert read("export", "visitor.py", roster="class.csv") == {
        "Smith, Ann": "bot.py",
        "visitor": "visitor.py",
        "Öz, Bob": "nothing was handed in",
    }
    assert [name for name, each in read.found.items() if each.is_unlisted] == ["visitor"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bots": "gone.zip"}, "there is no archive"),
        ({"bots": "broken.zip"}, "broken cannot be entered: broken.zip cannot be unpacked"),
        ({"bots": "scope"}, "not as Gradescope writes it"),
        ({"bots": []}, "name the entrants too"),
        ({"against": "scope"}, "a baseline is one bot"),
        ({"format": "swiss"}, "there is no swiss"),
        ({"as": "random"}, "needs a search that takes a function"),
        ({"as": "alphabeta(eval=material)"}, "must leave eval= to the entrants"),
        ({"roster": "ann.py"}, "lists no names"),
    ],
)
def test_bad_input_gets_one_line(run, options, cause):
    lay_out({"ann.py": bot(1), "broken.zip": "PK", "scope/submission_metadata.yml": "- a"})
    with pytest.raises(InputError, match=cause):
        run(**{"bots": "ann.py", "against": "random"} | options)
