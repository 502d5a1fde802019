"""The dialog in which the lab's search is chosen."""

from functools import partial

from arena.window.model.lab import Experiment, Lab, Preset, presets_for
from arena.window.screens.screen import Host, choose_file
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import ListDialog, Prompt, Row

ADVICE = (
    "Any of our searches with its options, such as alphabeta(textbook=True, table=True), "
    "mcts(exploration=0.5) or astar(weight=2)."
)
ROW_HEIGHT, MOST_ROWS = 50, 7


class SearchChooser(ListDialog):
    host: Host
    width = 560

    def __init__(self, host: Host, lab: Lab, experiment: Experiment) -> None:
        super().__init__(host, "Which search?", row_height=ROW_HEIGHT)
        self.empty_text = "Finding the searches..."
        self._lab, self._experiment = lab, experiment
        self._choose = partial(lab.choose, experiment)
        self._function = "heuristic" if lab.game.is_puzzle else "evaluation"
        self.task = host.reader.submit(lambda task: presets_for(lab.game), self._list)

    def buttons(self) -> list[Action]:
        return [
            Action(f"Your {self._function}...", "file-code", "F", self.then(self._browse)),
            Action("Type a search...", "keyboard", "T", self.then(self._prompt)),
        ]

    def body_height(self) -> float:
        return MOST_ROWS * ROW_HEIGHT

    def _list(self, presets: list[Preset]) -> None:
        for name, spec, summary in presets:
            aside = "current" * (spec == self._experiment.spec)
            self.rows.append(Row(name, partial(self._choose, spec), "list-tree", summary, aside))

    def _browse(self) -> None:
        use = partial(self._lab.use_file, self._experiment)
        choose_file(self.host, f"Choose a file with your {self._function}", (".py",), use)

    def _prompt(self) -> None:
        spec = self._experiment.spec
        self.host.open(Prompt(self.host, "Type a search", ADVICE, spec, self._choose))
