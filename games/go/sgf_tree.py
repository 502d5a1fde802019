"""Turns sgfmill's parse of a game into our tree, and back."""

from collections.abc import Iterator
from typing import Any

from sgfmill import sgf_grammar
from sgfmill.common import move_from_vertex

from games.errors import InputError
from games.formats.format import MainLine, usual_start
from games.go.sgf_board import SET_UP, apply, coordinates, forced, set_up_between
from games.go.sgf_root import (
    Properties,
    escaped,
    game_info,
    kept_properties,
    root_properties,
    usual_properties,
)
from games.movetree import Node
from games.record import Record

GLYPHS = {
    1: ("TE", b"1"),
    2: ("BM", b"1"),
    3: ("TE", b"2"),
    4: ("BM", b"2"),
    5: ("IT", b""),
    6: ("DO", b""),
}
"""SGF's own marks for a move. Any further glyph is kept in a private property, `NAG`."""


def comment_of(node: Properties) -> str:
    return "\n".join(sgf_grammar.text_value(value).decode() for value in node.get("C", ()))


def read_tree(parsed: Any, game: Any) -> Node:
    """Replay every line. One that cannot be replayed is kept as it is written."""
    above = Node(usual_start(game))
    waiting = [(parsed, above, False)]
    while waiting:
        branch, node, has_begun = waiting.pop()
        for properties in branch.sequence:
            for each in _with_one_move(properties, is_root=node is above):
                node = _add(node, each, game, has_begun)
                has_begun = has_begun or bool(node.move)
        waiting += [(each, node, has_begun) for each in reversed(branch.children)]
    root = above.children[0]
    assert root.position is not None
    usual = usual_properties(game, game_info(_raw(root)))
    usual |= set_up_between(usual_start(game), root.position)
    root.parent, root.properties = None, _texts(kept_properties(_raw(root), usual))
    return root


def _with_one_move(node: Properties, is_root: bool) -> Iterator[Properties]:
    """Split a node that has two moves, or a root that has one. SGF allows neither."""
    moves = [name for name in "BW" if name in node][not is_root :]
    pieces = [{name: node.pop(name)} for name in moves]
    if pieces and "C" in node:
        pieces[-1]["C"] = node.pop("C")
    yield from [node, *pieces]


def _add(parent: Node, properties: Properties, game: Any, has_begun: bool) -> Node:
    colour = next((name for name in "BW" if name in properties), None)
    node = parent.append(Node(None, properties[colour][0].decode() or "pass" if colour else ""))
    if parent.position:
        line = MainLine(parent.position)
        try:
            apply(line, properties, game.size, has_begun)
        except InputError as error:
            node.flag = str(error)
        else:
            node.position, node.move = line.positions[-1], "".join(line.moves)
            node.flag = line.flagged.get(0, "")
    if comment := comment_of(properties):
        node.comments.append(comment)
        del properties["C"]
    node.glyphs = _take_glyphs(properties)
    if colour and node.position and _move(node, game.size).get(colour) == properties[colour]:
        del properties[colour]
    node.properties = _texts(properties)
    return node


def _take_glyphs(properties: Properties) -> list[int]:
    """Take out the marks of a move, if they are as we would write them again."""
    glyphs = [glyph for glyph, (name, value) in GLYPHS.items() if properties.get(name) == [value]]
    further = [value for value in properties.get("NAG", ()) if value.isdigit() and len(value) < 10]
    glyphs = [*glyphs[:1], *map(int, further)]
    written = _glyph_properties(glyphs)
    if any(properties.get(name) != values for name, values in written.items()):
        return []
    for name in written:
        del properties[name]
    return glyphs


def _glyph_properties(glyphs: list[int]) -> Properties:
    properties = {}
    if glyphs and glyphs[0] in GLYPHS:
        (name, value), glyphs = GLYPHS[glyphs[0]], glyphs[1:]
        properties[name] = [value]
    return properties | ({"NAG": [b"%d" % glyph for glyph in glyphs]} if glyphs else {})


def written_tree(record: Record, root: Node) -> str:
    """Return a game's text."""
    game: Any = record.start.game
    assert root.position is not None
    first = set_up_between(usual_start(game), root.position) | root_properties(record, _raw(root))
    whole = sgf_grammar.Coarse_game_tree()
    waiting = [(whole, root)]
    while waiting:
        branch, start = waiting.pop()
        for node in start.main_line():
            nodes = [first | _notes(node)] if node is root else _written(node, game.size)
            branch.sequence += [{name: v for name, v in each.items() if v} for each in nodes]
            if len(node.children) > 1:
                branch.children = [sgf_grammar.Coarse_game_tree() for _ in node.children]
                waiting += zip(branch.children, node.children, strict=True)
                break
    return str(sgf_grammar.serialise_game_tree(whole).decode())


def _written(node: Node, size: int) -> list[Properties]:
    """Return a node's properties, and a node of set-up if its move alone does not explain it."""
    properties = _raw(node) | _notes(node)
    before, after = node.parent and node.parent.position, node.position
    is_as_read = "B" in properties or "W" in properties
    if node.move and after and not is_as_read:
        properties |= _move(node, size)
    if not before or not after or is_as_read or not SET_UP.isdisjoint(properties):
        return [properties]
    if not node.move:
        return [properties | set_up_between(before, after)]
    if after.previous is None:
        expected = forced(before, move_from_vertex(node.move, size))
        if (expected.board != after.board).any():
            return [properties, set_up_between(expected, after)]
    return [properties]


def _move(node: Node, size: int) -> Properties:
    assert node.position and node.parent and node.parent.position
    mover = (node.position.previous or node.parent.position).player
    return {"BW"[mover]: [coordinates(move_from_vertex(node.move, size), size)]}


def _notes(node: Node) -> Properties:
    comment = "\n".join([*node.starting_comments, *node.comments])
    return _glyph_properties(node.glyphs) | ({"C": [escaped(comment)]} if comment else {})


def _texts(properties: Properties) -> dict[str, tuple[str, ...]]:
    return {name: tuple(each.decode() for each in values) for name, values in properties.items()}


def _raw(node: Node) -> Properties:
    properties = {
        name: [each.encode(errors="replace") for each in values]
        for name, values in node.properties.items()
    }
    for name, values in properties.items():
        if not all(map(sgf_grammar.is_valid_property_value, values)):
            raise InputError(f"a value of the property {name} has a ] or a \\ that is not escaped")
    return properties
