"""The rules of a game, a page at a time, with pictures."""

from typing import TYPE_CHECKING

from pygame import Rect, Surface

from arena.window.boards import board_for
from arena.window.boards.board import Scene
from arena.window.screens.screen import Host
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.tabs import TabbedDialog
from arena.window.toolkit.theme import BETTER, WORSE
from arena.window.toolkit.ui import BODY, LINE_SPACING, SMALL
from arena.window.toolkit.widgets import RADIUS

if TYPE_CHECKING:
    from arena.window.model.guide import Illustrated, Picture

TEXT_LINES, PICTURE_SIDE = 5, 290


def show_rules(host: Host, spec: str) -> None:
    def load() -> "list[Illustrated]":
        from arena.window.boards import shapes  # noqa: F401 - so that no frame waits for it
        from arena.window.model.guide import illustrated_rules

        return illustrated_rules(spec)

    host.wait_for("Loading the rules", load, lambda pages: host.open(RulesDialog(host, pages)))


class RulesDialog(TabbedDialog):
    def __init__(self, host: Host, pages: "list[Illustrated]") -> None:
        super().__init__(host, "Rules", [(page.title, "") for page, _ in pages])
        self.pages = pages
        self._drawn: dict[tuple[int, int], Surface] = {}

    def turn_to(self, index: int) -> None:
        super().turn_to(index)
        self._drawn.clear()

    def body_height(self) -> float:
        return 32 + TEXT_LINES * BODY * LINE_SPACING + PICTURE_SIDE + 52

    def draw_page(self, box: Box) -> None:
        ui, (page, pictures) = self.ui, self.pages[self.current]
        ui.text(page.title, box.cut_top(28, 4), size=17, bold=True)
        lines = max(len(ui.wrap(page.text, box.width)), TEXT_LINES - 1)
        ui.paragraph(page.text, box.cut_top(lines * BODY * LINE_SPACING, 12), ui.theme.text)
        for picture, place in zip(pictures, box.columns(len(pictures), 16), strict=True):
            side = min(PICTURE_SIDE, place.width, place.height - 42)
            image = self._image(picture, ui.px(side))
            frame = image.get_rect(center=ui.rect(place.cut_top(side, 8)).center)
            ui.surface.blit(image, frame)
            paint.round_off(ui.surface, frame, ui.theme.panel, ui.px(RADIUS))
            ink = ui.theme.warning if picture.is_forbidden else ui.theme.muted
            ui.paragraph(picture.caption, place, ink, SMALL + 0.5, "centre")

    def _image(self, picture: "Picture", size: int) -> Surface:
        from arena.window.boards import shapes

        if (key := (id(picture), size)) not in self._drawn:
            position = picture.position
            board = board_for(position.game.name)(*position.board.shape)
            board.place(Rect(0, 0, size, size), flipped=False)
            board.rect.topleft = (0, 0)
            scene = Scene(board.grid(position), position.player, selected=picture.selected)
            scene.targets, scene.highlights = picture.targets, board.highlights(position, ())
            scene.territory = picture.count.territory if picture.count else {}
            if position.previous and position.last_move:
                scene.last = position.game.clicks(position.previous, position.last_move)
            image = self._drawn[key] = Surface(board.rect.size)
            board.draw(image, scene)
            colour, label = (WORSE, "no") if picture.is_forbidden else (BETTER, "")
            shapes.draw_move(image, board, picture.move, colour, label=label)
        return self._drawn[key]
