"""Measures the coach on rated chess games: its speed, and how far it agrees with Stockfish.

    python -m tests.benchmarks.review GAMES.pgn VALUES.jsonl

Stockfish's values are slow to find, so they are kept in VALUES.jsonl and found only once. Its moves
are graded by the coach's own rules, from its evaluations and lines.
"""

import argparse
import json
import math
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import psutil

from arena.review import Coach, Variation
from arena.review.analyst import HUMAN_SLOPE, answered
from arena.review.judgement import judged
from games.formats.registry import parts
from tests.support import program


def sample(path, first, step):
    """Yield every `step`th game of a file, with its index, without replaying the others."""
    for index, (_, chosen, part) in islice(enumerate(parts(path, None, None)), first, None, step):
        yield index, chosen.read(part, None)


def stockfish_values(records, nodes):
    """Search each game from its end to its start, as lichess does, keeping the table."""
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as engine:
        process = psutil.Process(engine.transport.get_pid())
        for index, record in records.items():
            started, rows = sum(process.cpu_times()[:2]), []
            for plies in reversed(range(len(record.positions))):
                board = chess.Board()
                for move in record.moves[:plies]:
                    board.push_uci(move)
                if board.is_game_over():
                    rows.append(None)
                    continue
                found = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=index)
                score = found["score"].relative
                rows.append([score.score(), score.mate(), [move.uci() for move in found["pv"]]])
            seconds = sum(process.cpu_times()[:2]) - started
            yield {"game": index, "seconds": seconds, "positions": rows[::-1]}


def variation(position, row):
    centipawns, mate, moves = row
    line, end = [], position
    while len(line) < len(moves) and end.legal_moves():
        end = end.play(moves[len(line)])
        line.append(end.last_move)
    if mate:
        return Variation(position, tuple(line), math.copysign(1, mate), mate=mate, is_proven=True)
    value = math.tanh(HUMAN_SLOPE * centipawns / position.game.evaluation_scale)
    return Variation(position, tuple(line), value, centipawns / 100)


def stockfish_judgement(record, rows, index):
    position, move = record.positions[index], record.moves[index]
    after = position.play(move)
    reply = variation(after, rows[index + 1]) if after.legal_moves() else None
    return judged(answered(position, move, reply), variation(position, rows[index]))


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("values", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the index of the first game")
    parser.add_argument("--step", type=int, default=180, help="take one game in so many")
    parser.add_argument("--nodes", type=int, default=400_000, help="Stockfish's, for a position")
    parser.add_argument("--effort", type=float, default=1)
    options = parser.parse_args()
    records = dict(sample(options.games, options.first, options.step))
    with Coach(records[options.first].start.game, effort=options.effort) as coach:
        coach.hint(coach.game.start())
        started = time.process_time()
        reviews = {index: coach.review(record) for index, record in records.items()}
        seconds = time.process_time() - started

    if not options.values.exists():
        found = [*stockfish_values(records, options.nodes)]
        options.values.write_text("".join(json.dumps(each) + "\n" for each in found))
    known = [*map(json.loads, options.values.read_text().splitlines())]
    assert sorted(each["game"] for each in known) == [*records], "the values are of other games"
    pairs, explained = Counter(), Counter()
    for each in known:
        review = reviews[each["game"]]
        for index, ours in review.judgements.items():
            other = stockfish_judgement(review.record, each["positions"], index)
            pairs[ours.grade, other.grade] += 1
            explained[ours.grade, ours.claim is not None] += 1

    theirs = sum(each["seconds"] for each in known)
    print(f"{len(known)} games, {pairs.total()} moves")
    print(f"Processor time for 80 plies: {80 * seconds / pairs.total():.2f} s")
    print(f"Stockfish took {theirs / seconds:.1f} times as long")
    for name, side in (("Stockfish's", 1), ("our", 0)):
        other = Counter({pair[1 - side]: n for pair, n in pairs.items() if pair[side] == "blunder"})
        total, same = other.total(), other["blunder"]
        print(f"Of {name} blunders, the other calls {share(same, total)} blunders,")
        print(f"  {share(same + other['mistake'], total)} mistakes or blunders,")
        print(f"  and marks {share(total - other[None], total)}")
    for grade in ("blunder", "mistake", "inaccuracy"):
        total = explained[grade, True] + explained[grade, False]
        print(f"A specific sentence for each {grade}: {share(explained[grade, True], total)}")


if __name__ == "__main__":
    main()
