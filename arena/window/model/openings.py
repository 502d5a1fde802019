"""Names a game's opening, from the lines of the rule file that ships for it."""

from bots.rules import adviser_for
from engines.expert.lines import REACHED
from engines.expert.sentences import Word
from games.game import Game
from games.position import Position
from games.vocabulary import vocabulary_of


class Openings:
    """Reading the rules is slow, so make it on a worker."""

    def __init__(self, game: Game) -> None:
        self._adviser = adviser_for(game, None, "") if vocabulary_of(game).shipped_rules else None
        self._names: dict[Word, str] = {}
        if self._adviser is None:
            return
        spelt, start = self._adviser.spellings, game.start()
        parents = {line.name: line.after for line in self._adviser.file.lines}
        for name, parent in parents.items():
            own, family = (spelt.get(each, str(each)) for each in (name, parent))
            is_variation = parents.get(parent) is not None and family not in own
            self._names[name] = f"{family}: {own}" if is_variation else own
        firsts = [{*self._reached(start.play(move))} for move in start.legal_moves()]
        for name in set.intersection(*firsts):
            del self._names[name]  # Every game has it, as with Othello's first move.

    def name(self, position: Position) -> str:
        """Name the last line that the game has played to its end, if there is one."""
        names = [self._names[each] for each in self._reached(position) if each in self._names]
        return names[-1] if names else ""

    def _reached(self, position: Position) -> list[Word]:
        if not (self._adviser and self._names):
            return []
        return [fact[-1] for fact in self._adviser.sensors(position)[REACHED]()]
