"""How a bot can fail."""

from typing import Literal

from games.errors import InputError

FaultKind = Literal["crash", "timeout", "illegal move"]


class BotFault(InputError):
    """A bot failed to prepare or to give a legal move in time. `log` is what it last printed."""

    def __init__(self, kind: FaultKind, reason: str, log: str = "") -> None:
        super().__init__(kind, reason, log)
        self.kind = kind
        self.reason = reason
        self.log = log

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"
