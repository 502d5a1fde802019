"""A large table is built in the background, resumed, checked, and can be switched off."""

import time

import pytest

from games.plumbing import large_tables
from games.plumbing.large_tables import SWITCH, LargeTable, build

SIZE, STEPS = 10, f"{__name__}:squares"
SQUARES = [number**2 for number in range(SIZE)]


def squares(table, done):
    for number in range(done, SIZE):
        table[number] = number**2
        yield


def squares_until_a_crash(table, done):
    for number, _ in enumerate(squares(table, done)):
        if number == 4:
            raise KeyboardInterrupt
        yield


def ones(table, done):
    table[done:] = 1
    yield


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    monkeypatch.delenv(SWITCH)
    monkeypatch.setattr(large_tables, "PATIENCE_SECONDS", 0)
    (tmp_path / "tables").mkdir()
    return tmp_path / "tables" / "squares"


def test_nobody_waits_for_the_table_and_it_arrives():
    table, deadline = LargeTable("squares", SIZE, STEPS), time.monotonic() + 120
    assert table.if_ready() is None
    while table.if_ready() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    assert table.if_ready().tolist() == SQUARES


def test_a_table_that_is_there_is_ready_once_prepared(path):
    build(path, SIZE, STEPS)
    table = LargeTable("squares", SIZE, STEPS)
    table.prepare()
    assert table.if_ready().tolist() == SQUARES


def test_building_goes_on_from_the_last_saved_step(path, monkeypatch):
    monkeypatch.setattr(large_tables, "SAVING_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        build(path, SIZE, f"{__name__}:squares_until_a_crash")
    build(path, SIZE, f"{__name__}:ones")
    assert LargeTable("squares", SIZE, STEPS).wait().tolist() == [0, 1, 4, 9, *[1] * 6]


@pytest.mark.parametrize("damage", [bytes(SIZE), b"short"])
def test_a_damaged_table_is_built_again(path, damage):
    build(path, SIZE, STEPS)
    path.write_bytes(damage)
    assert LargeTable("squares", SIZE, STEPS).wait().tolist() == SQUARES


@pytest.mark.parametrize(("name", "value"), [(SWITCH, "0"), ("PLYGROUND_SHARED_CACHE", "any")])
def test_it_is_not_even_looked_for_when_switched_off_or_confined(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    monkeypatch.setattr(large_tables, "threading", None)
    assert LargeTable("squares", SIZE, STEPS).if_ready() is None


def test_it_is_not_built_without_room(path):
    assert LargeTable("squares", 2**60, STEPS).wait() is None
    assert not path.exists()
