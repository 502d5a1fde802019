"""The main line of a game, as people read it."""

from games.position import Position
from games.record import Record


class Line:
    """`positions[i + 1]` follows `moves[i]`. `notes` are by the number of moves before them."""

    def __init__(self, record: Record) -> None:
        self.positions = list(record.positions)
        self.moves = list(record.moves)
        self.labels = [
            move if ply in record.flagged else record.start.game.display_move(position, move)
            for ply, (position, move) in enumerate(zip(self.positions, self.moves, strict=False))
        ]
        self.notes = dict(record.comments)
        for ply, reason in record.flagged.items():
            self.notes[ply + 1] = f"The rules forbid {record.moves[ply]}: {reason}"

    def follow(self, position: Position) -> None:
        """End at `position`, which is either one move on or somewhere earlier."""
        last = self.positions[-1]
        if position.previous is last and position.last_move:
            self.positions.append(position)
            self.moves.append(position.last_move)
            self.labels.append(last.game.display_move(last, position.last_move))
        elif position is not last:
            ply = position.ply
            del self.positions[ply + 1 :], self.moves[ply:], self.labels[ply:]
            self.notes = {at: note for at, note in self.notes.items() if at <= ply}
