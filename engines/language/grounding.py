"""Finds the legal moves that a sentence fits: each of its parts rules some of them out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from engines.language.lexicon import Word
from engines.language.parser import Phrase, Sentence
from engines.language.roles import ORIGIN, PROMOTION, TARGET, VICTIM, Roles, captures, roles_of
from engines.language.scene import Act, Scene
from games.errors import AmbiguousMove, InputError, quoted
from games.game import Cell

VERBS_WAYS = {"advance": "forward", "retreat": "back"}
LINES = {"straight": (True, False), "sideways": (False, True), "diagonal": (True, True)}
"""Whether such a move changes its row, and its column."""


@dataclass(frozen=True)
class Reference:
    """What a phrase says of whatever plays one of its `roles`."""

    text: str
    roles: Roles
    piece: str = ""
    cells: set[Cell] | None = None
    extremes: tuple[str, ...] = ()
    """Ways in which it lies furthest, as the left knight does."""


def fitting(sentence: Sentence, scene: Scene, among: Sequence[str] = ()) -> list[str]:
    """List the moves that fit, or raise why none does. A reply chooses `among` some moves."""
    return _Grounding(sentence, scene, among).moves()


class _Grounding:
    def __init__(self, sentence: Sentence, scene: Scene, among: Sequence[str]) -> None:
        self._sentence, self._scene, self._is_reply = sentence, scene, bool(among)
        self._acts = [act for act in scene.acts if not among or act.move in among]
        self._captures = captures(sentence, scene)
        self._ways = [word.meaning for word in sentence.adverbs if word.sort == "way"]
        self._moves_the_gap = False
        self._references: list[Reference] = []
        roles, follows_piece = roles_of(sentence, scene, is_reply=bool(among)), False
        for phrase, its_roles in zip(sentence.phrases, roles, strict=True):
            if self._is_a_way(phrase):
                self._moves_the_gap |= any(word.sort == "gap" for word in phrase.place)
                self._ways += [word.meaning for word in phrase.place if word.sort == "way"]
            elif phrase.place or phrase.piece or phrase.role == "near":
                self._references.append(self._reference(phrase, its_roles, follows_piece))
            follows_piece = bool(phrase.piece)

    def moves(self) -> list[str]:
        sentence = self._sentence
        for text in sentence.notation + self._cell_as_notation():
            moves = self._read(text)
            self._keep(text, (act for act in self._acts if act.move in moves))
        for word in sentence.kinds:
            self._keep(word.text, (act for act in self._acts if word.meaning in act.kinds))
        if not (sentence.kinds or sentence.notation):
            self._keep("that", (act for act in self._acts if act.stops))
        if self._captures:
            self._keep("a capture", (act for act in self._acts if act.victims))
        for reference in self._references:
            self._narrow(reference)
        if self._scene.pieces_move:
            self._follow_ways()
        elif sentence.adverbs or sentence.distance:
            cells = self._scene.region([Word("", "ADJ", "way", way) for way in self._ways])
            is_clear = len(self._ways) == len(sentence.adverbs) and sentence.distance in (None, 1)
            self._keep("that", (act for act in self._acts if is_clear and cells & {*act.stops}))
        for reference in self._references:
            if reference.extremes:
                self._take_extreme(reference)
        return [act.move for act in self._acts]

    def _keep(self, text: str, acts: Iterable[Act]) -> None:
        self._acts = [*acts]
        if not self._acts:
            raise InputError(self._reason() or f'no legal move fits "{text}"')

    def _cell_as_notation(self) -> list[str]:
        """In "play f3", the cell is a move as the game writes it: in chess, a pawn's."""
        sentence = self._sentence
        phrases = [each for each in sentence.phrases if each.place or each.piece]
        says_more = sentence.kinds or sentence.adverbs or sentence.distance or len(phrases) != 1
        if says_more or self._is_reply or {*sentence.verbs} - {"play"} or phrases[0].piece:
            return []
        names = [word.meaning for word in phrases[0].place if word.sort == "cell"]
        return [name for name in names if not (name.isdigit() or phrases[0].role)]

    def _read(self, text: str) -> tuple[str, ...]:
        try:
            return (self._scene.game.interpret(self._scene.position, text),)
        except AmbiguousMove as doubt:
            return doubt.moves
        except InputError as refusal:
            raise InputError(f"illegal move {quoted(text)}: {refusal}") from None

    def _is_a_way(self, phrase: Phrase) -> bool:
        """Say whether a phrase gives a direction: "left", "to the left", or "the gap left"."""
        sorts, meanings = (
            {word.sort for word in phrase.place},
            {word.meaning for word in phrase.place},
        )
        if phrase.piece or not self._scene.pieces_move:
            return False
        if phrase.role == "to":
            return sorts == {"way"} and meanings <= {"left", "right"}
        return not phrase.role and ("gap" in sorts or (sorts == {"way"} and not self._is_reply))

    def _reference(self, phrase: Phrase, roles: Roles, follows_piece: bool) -> Reference:
        scene, place, text = self._scene, phrase.place, str(phrase)
        piece = phrase.piece.meaning if phrase.piece else ""
        if phrase.preposition and phrase.role == "near":
            cells = scene.region(place)
            if phrase.piece or phrase.owner:
                cells &= {*scene.holding(piece, scene.player_of(phrase.owner))}
            return Reference(text, roles, cells=scene.around(cells, phrase.preposition.meaning))
        names_piece = bool(follows_piece or phrase.piece) and scene.pieces_move
        ways = tuple(word.meaning for word in place if word.sort == "way")
        is_vague = all(word.sort == "way" or word.meaning in ("edge", "square") for word in place)
        if ways and is_vague and (self._is_reply or (names_piece and roles[0] != TARGET)):
            return Reference(text, roles, piece, extremes=ways)
        in_any_row = names_piece and TARGET not in roles and not scene.game.is_puzzle
        cells = scene.region(place, in_any_row=in_any_row)
        return Reference(text, roles, piece, cells if place else None)

    def _narrow(self, reference: Reference) -> None:
        groups = [
            {act.move for act in self._acts if self._plays(act, role, reference)}
            for role in reference.roles
        ]
        if self._is_reply:  # A reply is meant to tell the moves apart.
            groups = [each for each in groups if 0 < len(each) < len(self._acts)] or groups
        moves = set[str]().union(*groups)
        self._keep(reference.text, (act for act in self._acts if act.move in moves))

    def _plays(self, act: Act, role: str, reference: Reference) -> bool:
        """Say whether something in a move plays a role, and is as the reference describes it."""
        scene, piece = self._scene, reference.piece
        cells = [
            cell
            for cell in _cells(act, TARGET if role == PROMOTION else role)
            if reference.cells is None or cell in reference.cells
        ]
        if role == PROMOTION:
            return bool(cells and piece) and piece == scene.vocabulary.promotion(act.move)
        if role == TARGET:
            return bool(cells) and not (piece and scene.pieces_move)
        return any(piece in ("", scene.piece(cell)) for cell in cells)

    def _follow_ways(self) -> None:
        scene, sentence, sign = self._scene, self._sentence, -1 if self._moves_the_gap else 1
        implied = [VERBS_WAYS[verb] for verb in sentence.verbs if verb in VERBS_WAYS]
        for way in self._ways or (implied if scene.vocabulary.forward else []):
            step = scene.way(way)
            self._keep(way, (act for act in self._acts if sign * _along(act.shift, step) > 0))
        if (far := sentence.distance) is not None:
            self._keep(str(far), (act for act in self._acts if max(map(abs, act.shift)) == far))
        for word in (each for each in sentence.adverbs if each.sort == "line"):
            line = LINES[word.meaning]
            self._keep(word.text, (act for act in self._acts if (*map(bool, act.shift),) == line))
        if len(self._ways) == 1 and self._ways != ["back"] and not self._captures:
            # "King left" is straight to the left. A knight has no such move, and keeps them all.
            self._acts = [act for act in self._acts if not all(act.shift)] or self._acts

    def _take_extreme(self, reference: Reference) -> None:
        """Compare the cells that are still in question, or one piece with all of its kind."""
        scene, roles = self._scene, reference.roles
        cells = {role: {cell for act in self._acts for cell in _cells(act, role)} for role in roles}
        role = next((role for role in roles if len(cells[role]) > 1), roles[0])
        rivals = [*cells[role]]
        if len(rivals) == 1 and role != TARGET and not scene.game.is_puzzle:
            rivals = scene.holding(scene.piece(rivals[0]), scene.owner(rivals[0]))

        def reach(cell: Cell) -> int:
            return sum(_along(cell, scene.way(way)) for way in reference.extremes)

        furthest = max(map(reach, rivals), default=0)
        acts = (act for act in self._acts if furthest in map(reach, _cells(act, role)))
        self._keep(reference.text, acts)

    def _reason(self) -> str:
        """Have the game say why the one move that is described cannot be played."""
        scene, position = self._scene, self._scene.position
        side, meanings = (
            scene.game.sides[position.player],
            self._sentence.meanings("kind", "region"),
        )
        if reason := scene.vocabulary.why_not(meanings):
            return reason
        if "pass" in meanings and "pass" not in position.legal_moves():
            return f"{side} may not pass"
        if self._captures and not any(act.victims for act in scene.acts):
            return "nothing can be captured"
        origins, targets = {*scene.holding("", position.player)}, {*scene.vocabulary.names}
        for each in self._references:
            cells = {*scene.vocabulary.names} if each.cells is None else each.cells
            if each.roles[0] == ORIGIN and (each.piece or cells & origins):
                origins &= cells & {*scene.holding(each.piece, None)}
            elif TARGET in each.roles:
                targets &= cells
        if scene.pieces_move and not origins:
            return f"{side} has no such piece"
        ends = [origins] * scene.pieces_move + [targets] * (not scene.game.is_puzzle)
        routes = {*product(*ends)}
        if len(routes) != 1 or routes & {
            scene.game.clicks(position, act.move) for act in scene.acts
        }:
            return ""
        return scene.game.why_refused(position, routes.pop()) or ""


def _cells(act: Act, role: str) -> Sequence[Cell]:
    if role == ORIGIN:
        return [act.origin] if act.origin else []
    return act.victims if role == VICTIM else act.stops if role == TARGET else []


def _along(cell: Cell, way: Cell) -> int:
    return cell[0] * way[0] + cell[1] * way[1]
