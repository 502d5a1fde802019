import csv

import pytest

from arena.pages.figures import svg
from arena.pages.page import write_page
from arena.pages.spreadsheet import write_csv
from games.plumbing.files import replacing

NAME = "<script>$x^$ & 中"


def test_names_stay_text_in_a_page_and_its_figure(tmp_path):
    template = tmp_path / "mine.html"
    template.write_text(
        '{% extends "base.html" %}{% block title %}{{ name }}{% endblock %}'
        "{% block body %}{{ figure }}{% endblock %}"
    )
    figure = svg(lambda axes: axes.barh([NAME], [1]))
    write_page(tmp_path / "page.html", template, name=NAME, figure=figure)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<svg" in page
    assert page.count("&lt;script&gt;$x^$ &amp; 中") == 3


def test_a_spreadsheet_finds_no_formula(tmp_path):
    write_csv(tmp_path / "a.csv", ["name", "elo"], [["=1+1", -5], ['a,"b"', None]])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [["'=1+1", "-5"], ['a,"b"', ""]]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(OSError, match=r"report\.html"), replacing(path) as file:
        file.write("half")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
