"""The dialog in which a profile is chosen, added, renamed or removed."""

from collections.abc import Callable
from functools import partial

from arena.window.model.profile import FIRST_PROFILE, LONGEST_NAME, Profile
from arena.window.screens.screen import Host
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import ListDialog, Prompt, Row, confirm
from games.errors import InputError

ADVICE = "Each profile has its own games, ratings and puzzles."


class ProfilesDialog(ListDialog):
    """Its buttons act on the profile that is in use."""

    host: Host

    def __init__(self, host: Host) -> None:
        self._store, self._profile = host.store, host.store.profile
        rows = [
            Row(
                each.name, partial(self._use, each), "user", "", "current" * (each is self._profile)
            )
            for each in host.store.profiles.values()
        ]
        super().__init__(host, "Who is playing?", rows)

    def buttons(self) -> list[Action]:
        can_remove = self._profile.identity != FIRST_PROFILE
        rename = partial(self._ask, "Rename the profile", self._profile.name, self._rename)
        add = partial(self._ask, "A new profile", "", self._add)
        return [
            Action("Remove", "trash-2", "Delete", self.then(self._confirm_removal), can_remove),
            Action("Rename", "pencil", "R", self.then(rename)),
            Action("New profile", "plus", "N", self.then(add)),
        ]

    def _use(self, profile: Profile) -> None:
        self._store.settings.profile = profile.identity
        self.host.go_home()

    def _ask(self, title: str, name: str, accept: Callable[[str], None]) -> None:
        others = {each.name.casefold() for each in self._store.profiles.values()}

        def check(text: str) -> str:
            if text.casefold() in others - {name.casefold()}:
                raise InputError("Another profile has that name")
            if len(text) > LONGEST_NAME:
                raise InputError(f"A name has at most {LONGEST_NAME} characters")
            return ""

        self.host.open(Prompt(self.host, title, ADVICE, name, accept, check))

    def _add(self, name: str) -> None:
        self._use(self._store.add_profile(name))

    def _rename(self, name: str) -> None:
        self._profile.name = name
        self._store.save_profile(self._profile)

    def _confirm_removal(self) -> None:
        def remove() -> None:
            self._store.remove_profile(self._profile)
            self._use(self._store.profile)

        text = "Its games, ratings and puzzles will no longer be shown. Their files are kept."
        confirm(self.host, f"Remove {self._profile.name}?", text, "Remove", remove)
