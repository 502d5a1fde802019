"""The home screen: a card for each game, and the choices for the one that is selected."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import games
from arena.window.boards import CARDS, Card, Option
from arena.window.boards.board import Board
from arena.window.model import clocks, import_engines
from arena.window.model.adaptive import History, histories
from arena.window.model.clocks import CLOCKS, ClockSetting
from arena.window.model.ladder import Ladder
from arena.window.model.precompiler import precompiler
from arena.window.model.setup import HUMAN, SHUFFLES, Setup, player_icon, player_name
from arena.window.model.store import SavedGame
from arena.window.screens import opening
from arena.window.screens.player_dialog import PlayerDialog
from arena.window.screens.profiles import ProfilesDialog
from arena.window.screens.progress import ProgressView
from arena.window.screens.screen import Host, Screen
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.dialogs import Prompt, menu
from arena.window.toolkit.layout import Box
from arena.window.toolkit.ui import DOUBLE_CLICK_SECONDS, LINE_SPACING, SMALL
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS
from arena.window.workers import Task
from games.errors import InputError

OTHER_CLOCK = "Another clock..."
HANDICAPS = (0, *range(2, 10))
HANDICAP_KOMI = "0.5"
MOVE_TIMES = {f"{seconds:g} s a move": seconds for seconds in (0.1, 0.3, 1, 3, 10, 30)}
GAP, CAPTION_HEIGHT, FIELD_HEIGHT = 16, 62, 64
LOGO = (
    '<rect width="100" height="100" rx="24" fill="#2f6fe4"/>'
    '<g fill="none" stroke="#fff" stroke-width="7" stroke-linecap="round">'
    '<path d="M50 30L29 69M50 30L71 69"/></g>'
    '<circle cx="50" cy="30" r="13" fill="#fff"/><circle cx="29" cy="69" r="12" fill="#fff"/>'
    '<circle cx="71" cy="69" r="12" fill="#ffb648"/>'
)


class Home(Screen):
    """Every choice is kept in the settings as soon as it is made."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._settings = host.store.settings
        self.unfinished: SavedGame | None = None
        self.card = next((card for card in CARDS if card.title == self._settings.card), CARDS[0])
        self._others: list[Card] = []
        self._clicked_at = 0.0
        host.reader.submit(lambda task: next(host.store.games(), None), self._offer_to_continue)
        host.reader.submit(_other_cards, self._add_cards)
        self.histories: dict[str, History] | None = None
        host.reader.submit(lambda task: histories(host.store.games()), self._set_histories)

    @property
    def setup(self) -> Setup:
        setup = self._settings.setups.get(self.card.title, Setup(""))
        players = (*setup.players, HUMAN, HUMAN)[: len(self.card.sides)]
        return replace(setup, game=self.card.spec(self._settings.options), players=players)

    def actions(self) -> dict[str, Action]:
        saved, has_two_sides = self.unfinished, len(self.card.sides) == 2
        swapped = partial(self._change, players=self.setup.players[::-1])
        resume = partial(opening.resume, self.host, saved) if saved else lambda: None
        analyse = partial(opening.analyse, self.host, self.setup.game)
        about = "Continue the unfinished game"
        due = len(self.host.store.profile.due(self.card.names, time.time()))
        puzzles = f"Puzzles: {due} due" if due else "Puzzles"
        practise = partial(self.host.practise, self.setup.game, self.card.names)
        actions = {
            "play": Action("Play", "play", "Enter", lambda: self.host.begin(self.setup)),
            "continue": Action("Continue", "history", "C", resume, bool(saved), about),
            "analyse": Action("Analysis board", "microscope", "Y", analyse),
            "swap": Action("Swap sides", "arrow-up-down", "W", swapped, has_two_sides),
            "puzzles": Action(puzzles, "target", "Z", practise, True, "Puzzles, and your mistakes"),
            "profile": Action("Profile", "user", "O", self._choose_profile, True, "Who is playing"),
            "progress": Action(
                "Progress", "chart-line", "R", self._show_progress, self.histories is not None
            ),
        }
        if self._others:
            actions["more"] = Action("More games", "gamepad-2", "G", self._choose_other_game)
        return actions

    def shortcuts(self) -> Shortcuts:
        keys: Shortcuts = {
            str(number): ("Choose a game", partial(self._select, card))
            for number, card in enumerate(CARDS, 1)
        }
        for side, key in enumerate("AB" if len(self.card.sides) == 2 else ""):
            words = f"Choose who plays {self.card.sides[side]}"
            keys[key] = (words, partial(self._choose_player, side))
        return keys

    def seat_opponent(self, spec: str) -> None:
        players = self.setup.players
        side = next((side for side, each in enumerate(players) if each != HUMAN), len(players) - 1)
        self._seat(side, spec)
        self.host.notify(f"{player_name(spec)} takes {self.card.sides[side]}")

    def width(self, area: Box) -> float:
        return min(area.width, 1200)

    def draw(self, heading: Box, area: Box) -> None:
        ui, actions = self.ui, self.actions()
        ui.image(paint.sprite(LOGO, ui.px(30)), heading.cut_left(30, 10))
        ui.text("Plyground", heading.cut_left(130), size=20, bold=True)
        for link in filter(None, map(actions.get, ("more", "analyse"))):
            widgets.button(ui, heading.cut_left(widgets.button_width(ui, link)), link, "quiet")
        panel_width = min(max(area.width * 0.28, 310), 340)
        card_width = (area.width - panel_width - 3 * GAP - 8) / 3
        height = min(max(2 * (card_width + CAPTION_HEIGHT - 10) + GAP, 548), area.height - 76)
        block = area.centred(area.width, height + 76)
        top = block.cut_top(60, GAP)
        self._draw_profile(top.cut_right(panel_width, GAP + 8), actions)
        self._draw_banner(top, actions["continue"])
        self._draw_choices(block.cut_right(panel_width, GAP + 8), actions)
        places = [place for row in block.rows(2, GAP) for place in row.columns(3, GAP)]
        for card, place in zip(CARDS, places, strict=True):
            self._draw_card(card, place)

    def _draw_banner(self, box: Box, resume: Action) -> None:
        ui, saved = self.ui, self.unfinished
        if saved is None:
            line = box.cut_top(40).cut_bottom(30)
            ui.text("What would you like to play?", line, size=22, bold=True)
            advice = "Pick a game and press Play, or drop a file of games on this window."
            ui.text(advice, box, ui.theme.muted)
            return
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        inside = box.inset(11)
        widgets.button(ui, inside.cut_right(140, 12), resume, "primary")
        ui.icon("history", inside.cut_left(36, 8), ui.theme.link, 24)
        ui.text(opening.describe(saved), inside.cut_bottom(18), ui.theme.muted, SMALL)
        ui.text(f"Your game of {saved.title} is not finished", inside, bold=True)

    def _draw_profile(self, box: Box, actions: dict[str, Action]) -> None:
        ui, choose = self.ui, actions["profile"]
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        inside = box.inset(6)
        widgets.button(ui, inside.cut_right(70, 2), actions["progress"], "quiet", "stacked")
        if ui.region(choose.label, inside, choose.run, tip=choose.tip):
            ui.fill(inside, ui.theme.raised, RADIUS)
        inside = inside.inset(6, 5)
        ui.icon("user", inside.cut_left(26, 10), ui.theme.link, 22)
        ui.icon("chevron-down", inside.cut_right(16, 4), ui.theme.muted, 16)
        rated = (each for name, each in (self.histories or {}).items() if name in self.card.names)
        if history := next(rated, None):
            words = f"{history.title}: {history.ladder.described(round(history.ratings[-1], 1))}"
            ui.text(words, inside.cut_bottom(18), ui.theme.muted, SMALL)
        ui.text(self.host.store.profile.name, inside, bold=True)

    def _choose_profile(self) -> None:
        self.host.open(ProfilesDialog(self.host))

    def _show_progress(self) -> None:
        self.host.open(ProgressView(self.host, self.histories or {}, self.card.names))

    def _set_histories(self, found: dict[str, History]) -> None:
        self.histories = found

    def _draw_card(self, card: Card, box: Box) -> None:
        ui, theme = self.ui, self.ui.theme
        hovered = ui.region(card.title, box, partial(self._click_card, card))
        ui.fill(box, theme.panel, PANEL_RADIUS + 2)
        if card is self.card or hovered:
            edge = theme.accent if card is self.card else theme.faint
            ui.outline(box, edge, PANEL_RADIUS + 2, 3 if card is self.card else 1.5)
        inside = box.inset(10)
        side = min(inside.width, inside.height - CAPTION_HEIGHT + 10)
        picture = card.board.picture(ui.px(side) // 4 * 4)
        frame = picture.get_rect(center=ui.rect(inside.cut_top(side, 4)).center)
        ui.surface.blit(picture, frame)
        paint.round_off(ui.surface, frame, theme.panel, ui.px(RADIUS))
        words = inside.centred(side - 6, 42)
        ui.text(card.title, words.cut_top(23), size=16, bold=True)
        ui.text(card.tagline, words, theme.muted, SMALL)

    def _draw_choices(self, box: Box, actions: dict[str, Action]) -> None:
        ui, card, setup = self.ui, self.card, self.setup
        ui.fill(box, ui.theme.panel, PANEL_RADIUS + 2)
        inside = box.inset(20)
        row, puzzles = inside.cut_bottom(50), actions["puzzles"]
        place = row.cut_left(widgets.button_width(ui, puzzles), 10)
        widgets.button(ui, place, puzzles, name="Puzzles")
        widgets.button(ui, row, actions["play"], "primary")
        top = inside.cut_top(34, 12)
        ui.text(card.title, top, size=22, bold=True)
        if len(card.sides) == 2:
            widgets.button(ui, top.cut_right(36), actions["swap"], "quiet", "icon")
            for side, (name, player) in enumerate(zip(card.sides, setup.players, strict=True)):
                choose = partial(self._choose_player, side)
                words = Ladder.of(setup.game).player_name(player)
                self._draw_field(inside, name, words, player_icon(player), choose)
            self._draw_times(inside, setup)
        if card.options:
            places = inside.cut_top(FIELD_HEIGHT + 6).columns(len(card.options), 10)
            for option, place in zip(card.options, places, strict=True):
                self._draw_option(option, place)
        if card.has_handicap:
            self._draw_handicap(inside, setup.handicap)
        if len(card.sides) == 1:
            names = list(SHUFFLES)
            chosen = names.index(setup.shuffle) if setup.shuffle in names else -1
            place = self._labelled(inside, "Shuffle")
            widgets.segments(
                ui, "Shuffle", place, names, chosen, lambda at: self._change(shuffle=names[at])
            )
        self._draw_advice(inside)

    def _draw_advice(self, box: Box) -> None:
        """Say how the game is played, where there is room."""
        ui = self.ui
        height = len(ui.wrap(self.card.advice, box.width, 13)) * 13 * LINE_SPACING
        if self.card.advice and box.height >= height + 50:
            ui.rule(box.cut_top(12).inset(0, 4))
            ui.text("How to play", box.cut_top(22, 2), size=SMALL, bold=True)
            ui.paragraph(self.card.advice, box, ui.theme.muted, 13)

    def _draw_times(self, box: Box, setup: Setup) -> None:
        def set_move_time(label: str) -> None:
            self._change(seconds=MOVE_TIMES[label])

        has_move_time = setup.clock is None and set(setup.players) != {HUMAN}
        places = box.cut_top(FIELD_HEIGHT + 6).columns(1 + has_move_time, 10)
        clock = ClockSetting(setup.clock, setup.increment, setup.period)
        choose = partial(self._choose_clock, clock)
        self._draw_field(places[0], "Clock", str(clock), "" if has_move_time else "clock", choose)
        if has_move_time:
            label = f"{setup.seconds or 1:g} s a move"
            choose = partial(menu, self.host, "Bot's time", list(MOVE_TIMES), label, set_move_time)
            self._draw_field(places[1], "Bot's time", label, "", choose)

    def _choose_clock(self, current: ClockSetting) -> None:
        usual = {str(each): each for each in CLOCKS}

        def set_clock(clock: ClockSetting) -> None:
            self._change(**clock._asdict(), seconds=None)

        def choose(label: str) -> None:
            if label in usual:
                set_clock(usual[label])
                return
            read = ClockSetting.read
            accept, check = lambda text: set_clock(read(text)), lambda text: str(read(text))
            self.host.open(Prompt(self.host, "Clock", clocks.ADVICE, current.typed, accept, check))

        chosen = str(current) if current in CLOCKS else OTHER_CLOCK
        menu(self.host, "Clock", [*usual, OTHER_CLOCK], chosen, choose)

    def _draw_handicap(self, box: Box, stones: int) -> None:
        def choose(index: int) -> None:
            self._change(handicap=HANDICAPS[index])
            if not index:
                self._settings.options.pop("Komi", None)
            elif not stones:
                self._settings.options["Komi"] = HANDICAP_KOMI

        labels = [f"{count} stones" if count else "None" for count in HANDICAPS]
        chosen = HANDICAPS.index(stones) if stones in HANDICAPS else 0
        widgets.stepper(
            self.ui, "Handicap", self._labelled(box, "Handicap"), labels, chosen, choose
        )

    def _draw_option(self, option: Option, box: Box) -> None:
        labels, chosen = list(option.values), self._settings.options
        draw = widgets.segments if len(labels) <= 4 else widgets.stepper
        index = labels.index(option.chosen(chosen))
        place = self._labelled(box, option.name)
        name = option.name
        draw(self.ui, name, place, labels, index, lambda at: chosen.update({name: labels[at]}))

    def _labelled(self, box: Box, label: str) -> Box:
        """Cut a field off the top of a box, write its label, and return the place for its value."""
        field = box.cut_top(FIELD_HEIGHT - 4, 10)
        self.ui.text(label, field.cut_top(16, 5), self.ui.theme.muted, SMALL, bold=True)
        return field

    def _draw_field(
        self, box: Box, label: str, value: str, icon: str, choose: Callable[[], None]
    ) -> None:
        ui, place = self.ui, self._labelled(box, label)
        hovered = ui.region(label, place, choose)
        ui.fill(place, ui.theme.hover if hovered else ui.theme.raised, RADIUS)
        inside = place.inset(12, 0)
        if icon:
            ui.icon(icon, inside.cut_left(18, 10), ui.theme.link)
        ui.icon("chevron-down", inside.cut_right(16, 6), ui.theme.muted, 16)
        ui.text(value, inside)

    def _click_card(self, card: Card) -> None:
        if card is self.card and self.ui.now - self._clicked_at < DOUBLE_CLICK_SECONDS:
            self.host.begin(self.setup)
        self._clicked_at = self.ui.now
        self._select(card)

    def _select(self, card: Card) -> None:
        self.card, self._settings.card = card, card.title
        precompiler.prefer(self.setup.game)

    def _change(self, **changes: object) -> None:
        self._settings.setups[self.card.title] = replace(self.setup, **changes)  # type: ignore[arg-type]

    def _seat(self, side: int, spec: str) -> None:
        players = list(self.setup.players)
        players[side] = spec
        self._change(players=tuple(players))

    def _choose_player(self, side: int) -> None:
        title, setup, seat = f"Who plays {self.card.sides[side]}?", self.setup, self._seat
        current, choose = setup.players[side], partial(seat, side)
        self.host.open(PlayerDialog(self.host, title, setup.game, current, choose, is_puzzle=False))

    def _offer_to_continue(self, last: SavedGame | InputError | None) -> None:
        if isinstance(last, InputError):
            self.host.notify(f"Your last game cannot be continued: {last}")
        elif last and last.moves and not last.ending:
            self.unfinished = last

    def _add_cards(self, cards: list[Card]) -> None:
        self._others = cards
        self.card = next((each for each in cards if each.title == self._settings.card), self.card)

    def _choose_other_game(self) -> None:
        cards = {card.title: card for card in self._others}
        menu(
            self.host, "More games", list(cards), self.card.title, lambda t: self._select(cards[t])
        )


def _other_cards(task: Task) -> list[Card]:
    """Describe the games that other packages add."""
    ours = {name for card in CARDS for name in card.names}
    cards = []
    for name in games.names():
        if name not in ours:
            import_engines()
            game = games.load(name)
            cards.append(Card(game.title, "", Board, (name,), game.sides))
    return cards
