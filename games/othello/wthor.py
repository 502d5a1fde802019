"""WTHOR, the binary format of the French Othello federation's database."""

from collections.abc import Iterator
from struct import Struct

from games.formats.format import Sample
from games.formats.movetext import Entry
from games.othello.records import OthelloPgn
from games.plumbing.archives import unpack
from games.plumbing.text import decode

HEADER = Struct("<4BIHHB3x")
"""The century, year, month and day of the file; two counts; the games' year; the board's size."""
GAME = Struct("<3H2B60s")
"""The tournament, Black and White by number; Black's discs, real and with best play; the moves."""
PLAYERS, TOURNAMENTS = (".jou", 20), (".trn", 26)
"""The suffix of each list of names, and the bytes in a name."""
CELLS = {
    10 * row + column: f"{letter}{row}"
    for row in range(1, 9)
    for column, letter in enumerate("abcdefgh", 1)
}
DISCS = 64


class Wthor(OthelloPgn):
    """A `.wtb` file. The names are in `WTHOR.JOU` and `WTHOR.TRN`, if those lie beside it."""

    suffix = ".wtb"

    def recognises(self, sample: Sample) -> bool:
        if len(sample.data) < HEADER.size:
            return False
        century, _, month, day, count, names, _, size = HEADER.unpack_from(sample.data)
        is_dated = century in (19, 20) and month <= 12 and day <= 31
        is_whole = count > 0 and len(sample.data) == HEADER.size + count * GAME.size
        return not names and size in (0, 8, 10) and (is_dated or is_whole)

    def parts(self, sample: Sample) -> Iterator[Entry]:
        *_, year, size = HEADER.unpack_from(sample.data)
        if size == 10:
            yield Entry(error="its board has size 10, and we play on 8")
            return
        players, tournaments = _names(sample, *PLAYERS), _names(sample, *TOURNAMENTS)
        body = memoryview(sample.data)[HEADER.size :]
        whole = len(body) - len(body) % GAME.size
        for event, black, white, discs, best, moves in GAME.iter_unpack(body[:whole]):
            tags = {
                "Event": tournaments.get(event) or f"Tournament {event}",
                "Date": str(year),
                "Black": players.get(black) or f"Player {black}",
                "White": players.get(white) or f"Player {white}",
                "Result": f"{discs}-{DISCS - discs}" if discs <= DISCS else "",
                "TheoreticalScore": str(best),
            }
            yield Entry(tags, [CELLS.get(each) or str(each) for each in moves.rstrip(b"\0")])
        if whole < len(body):
            yield Entry(error="it is cut short")


def _names(sample: Sample, suffix: str, width: int) -> dict[int, str]:
    """Read a list of names from the same archive, or else from the same folder."""
    lists = [each.data for each in sample.members if each.suffix == suffix]
    if not lists and sample.folder:
        names = (f"WTHOR{suffix.upper()}", f"wthor{suffix}", f"WTHOR{suffix}")
        paths = [path for name in names if (path := sample.folder / name).is_file()]
        lists = [each.data for path in paths[:1] for each in unpack(path)]
    data = lists[0] if lists else b""
    encoding = sample.encoding if sample.is_encoding_given else "cp1252"
    return {
        number: decode(data[start : start + width].partition(b"\0")[0], encoding).strip()
        for number, start in enumerate(range(HEADER.size, len(data), width)[: 2**16])
    }
