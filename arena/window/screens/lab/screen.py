"""The lab's screen: one search or two, over the controls that step through them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.window.model.lab import SPEEDS, Lab
from arena.window.model.setup import HUMAN, Setup
from arena.window.screens.lab.pane import GAP, Pane
from arena.window.screens.lab.timeline import Timeline
from arena.window.screens.screen import Host, Screen
from arena.window.toolkit import widgets
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.dialogs import Message
from arena.window.toolkit.layout import Box

CONTROLS = ("first", "previous", "play", "next", "last")


class LabScreen(Screen):
    """It covers another screen, which waits until `show` brings it back."""

    bar_actions = ("legend", "overview", "again")

    def __init__(
        self,
        host: Host,
        lab: Lab,
        show: Callable[[Screen], object],
        covered: Screen,
        orientation: int | None,
    ) -> None:
        super().__init__(host)
        self.lab, self.title = lab, f"{lab.game.title} search lab - Plyground"
        self._show, self._covered, self._orientation = show, covered, orientation
        self.panes: list[Pane] = []
        self._timeline = Timeline(self.ui, lab)
        covered.set_covered(True)
        self.update()

    @property
    def setup(self) -> Setup:
        return Setup(self.lab.game.spec, (HUMAN,) * len(self.lab.game.sides))

    def actions(self) -> dict[str, Action]:
        lab, leader = self.lab, self.lab.leader
        mark = leader.replay.landmark if leader and leader.replay else "landmark"
        has_past, has_future = lab.at > 0, lab.at < lab.last
        play = ("Pause", "pause") if lab.is_playing else ("Play", "play")
        compare = ("Compare", "plus") if len(lab.experiments) == 1 else ("One search", "minus")

        def go(label: str, icon: str, key: str, at: int) -> Action:
            is_possible = has_future if at > lab.at else has_past
            return Action(label, icon, key, partial(lab.go_to, at), is_possible and at != lab.at)

        earlier, later = (partial(lab.jump, forwards=each) for each in (False, True))
        here, before = bool(lab.next_root), bool(lab.last_root)
        return {
            "back": Action("Back", "corner-up-left", "B", self._leave, description="Leave the lab"),
            "first": go("First step", "chevrons-left", "Home", 0),
            "earlier": Action(f"Previous {mark}", "chevron-up", "PgUp", earlier, has_past),
            "previous": go("Previous step", "chevron-left", "←", lab.at - 1),
            "play": Action(*play, "Space", lab.toggle_playing, lab.last > 0),
            "next": go("Next step", "chevron-right", "→", lab.at + 1),
            "later": Action(f"Next {mark}", "chevron-down", "PgDn", later, has_future),
            "last": go("Last step", "chevrons-right", "End", lab.last),
            "skip": Action("Skip this subtree", "skip-forward", "S", lab.skip_subtree, has_future),
            "slower": Action(
                "Slower", "turtle", "-", partial(lab.speed_up, -1), lab.speed > SPEEDS[0]
            ),
            "faster": Action(
                "Faster", "rabbit", "+", partial(lab.speed_up, 1), lab.speed < SPEEDS[-1]
            ),
            "compare": Action(
                *compare, "C", lab.toggle_comparing, description="Two searches, or one"
            ),
            "here": Action("Search from here", "git-branch", "G", lab.search_from_here, here),
            "undo": Action("Search the position before", "undo-2", "U", lab.go_back, before),
            "again": Action("Record again, with new dice", "rotate-cw", "R", lab.record_again),
            "overview": Action("Show or hide the whole tree", "eye", "W", lab.toggle_overview),
            "legend": Action("How to read the tree", "info", "I", self._explain, bool(lab.replays)),
        }

    def shortcuts(self) -> Shortcuts:
        keys: Shortcuts = {
            "↑": ("Look at the node above or below", partial(self._select_sibling, -1)),
            "↓": ("Look at the node above or below", partial(self._select_sibling, 1)),
            "Esc": ("Look at the step's own node", self.lab.deselect),
            "F": ("Flip the board", self._flip),
        }
        for number, pane in enumerate(self.panes, 1):
            keys[str(number)] = ("Choose a search", pane.choose_search)
        return keys

    def seat_opponent(self, spec: str) -> None:
        """A file that is dropped is the evaluation or the heuristic of the last search."""
        self.lab.use_file(self.lab.experiments[-1], Path(spec))

    def update(self) -> float:
        experiments = self.lab.experiments
        self.panes = [pane for pane in self.panes if any(pane.experiment is e for e in experiments)]
        for number, each in [*enumerate(experiments, 1)][len(self.panes) :]:
            self.panes.append(Pane(self.host, self.lab, each, number, self._orientation))
        return self.lab.update()

    def close(self) -> None:
        self.lab.close()
        self._covered.close()

    def width(self, area: Box) -> float:
        return area.width

    def draw(self, heading: Box, area: Box) -> None:
        ui, actions = self.ui, self.actions()
        back = actions["back"]
        widgets.button(ui, heading.cut_left(widgets.button_width(ui, back), 16), back)
        ui.text("Search lab", heading.cut_left(104, 10), size=18, bold=True)
        compare, here = actions["compare"], actions["here"]
        widgets.button(ui, heading.cut_left(widgets.button_width(ui, compare), 6), compare)
        if heading.width > 2 * (width := widgets.button_width(ui, here)):
            widgets.button(ui, heading.cut_left(width, 6), here)
        else:
            widgets.button(ui, heading.cut_left(38, 6), here, "plain", "icon")
        widgets.button(ui, heading.cut_left(38), actions["undo"], "quiet", "icon")
        self._draw_controls(area.cut_bottom(40, GAP), actions)
        if len(self.panes) == 1:
            self.panes[0].draw_alone(area)
            return
        for pane, half in zip(self.panes, area.columns(2, GAP + 4), strict=True):
            pane.draw_beside(half)

    def _draw_controls(self, row: Box, actions: dict[str, Action]) -> None:
        ui, lab = self.ui, self.lab
        for name in CONTROLS:
            style: widgets.Style = "primary" if name == "play" else "plain"
            widgets.button(ui, row.cut_left(40, 4), actions[name], style, "icon", name)
        row.cut_left(8)
        for name in ("skip", "earlier"):
            widgets.button(ui, row.cut_left(40, 4), actions[name], "plain", "icon", name)
        later = actions["later"]
        widgets.button(ui, row.cut_left(widgets.button_width(ui, later), 12), later, name="later")
        widgets.button(ui, row.cut_right(34), actions["faster"], "quiet", "icon")
        words = row.cut_right(112)
        ui.text(f"Step {lab.at + 1:,}", words.cut_top(20), size=13, bold=True, align="centre")
        ui.text(f"{lab.speed:,g} a second", words, ui.theme.muted, 12, align="centre")
        widgets.button(ui, row.cut_right(34, 8), actions["slower"], "quiet", "icon")
        self._timeline.draw(row)

    def _select_sibling(self, places: int) -> None:
        if leader := self.lab.leader:
            self.lab.select_sibling(leader, places)

    def _flip(self) -> None:
        for pane in () if self.lab.game.is_puzzle else self.panes:
            pane.view.flip()
            self._orientation = pane.view.orientation

    def _explain(self) -> None:
        legends = dict.fromkeys(" ".join(replay.legend()) for replay in self.lab.replays)
        folds = (
            "The small picture is the whole tree, with its root on top. A box with a fan has "
            "children that do not fit: click it to unfold them."
        )
        self.host.open(Message(self.host, "How to read the tree", "\n".join([*legends, folds])))

    def _leave(self) -> None:
        self.lab.close()
        self._covered.set_covered(False)
        self._show(self._covered)
