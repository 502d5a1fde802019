"""Rectangles that are laid out by cutting pieces off them. The unit is a point, not a pixel."""

from dataclasses import dataclass

DESIGN_SIZE = (1200, 800)
"""A window larger than this scales everything up, which is also how HiDPI screens are served."""
LEAST_SIZE = (940, 700)
"""Every screen fits in this many points."""
SMALLEST_COMFORTABLE_SCALE = 0.85


def scale_for(width: int, height: int) -> float:
    """Return the pixels in a point, for a window of this many pixels."""
    roomy = min(width / DESIGN_SIZE[0], height / DESIGN_SIZE[1])
    tight = min(SMALLEST_COMFORTABLE_SCALE, width / LEAST_SIZE[0], height / LEAST_SIZE[1])
    return max(roomy, tight, 0.1)


@dataclass
class Box:
    """A rectangle. Each `cut_` method returns a piece, and removes it and a gap from this box."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def cut_top(self, height: float, gap: float = 0) -> "Box":
        piece = Box(self.x, self.y, self.width, height)
        self.y += height + gap
        self.height -= height + gap
        return piece

    def cut_bottom(self, height: float, gap: float = 0) -> "Box":
        piece = Box(self.x, self.bottom - height, self.width, height)
        self.height -= height + gap
        return piece

    def cut_left(self, width: float, gap: float = 0) -> "Box":
        piece = Box(self.x, self.y, width, self.height)
        self.x += width + gap
        self.width -= width + gap
        return piece

    def cut_right(self, width: float, gap: float = 0) -> "Box":
        piece = Box(self.right - width, self.y, width, self.height)
        self.width -= width + gap
        return piece

    def inset(self, across: float, down: float | None = None) -> "Box":
        """Return the box without a margin. One number serves for both directions."""
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def centred(self, width: float, height: float) -> "Box":
        """Return a box of this size, or as much as fits, about the same centre."""
        return self.inset(max(self.width - width, 0) / 2, max(self.height - height, 0) / 2)

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / max(count, 1)
        return [Box(self.x + i * (width + gap), self.y, width, self.height) for i in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / max(count, 1)
        return [Box(self.x, self.y + i * (height + gap), self.width, height) for i in range(count)]
