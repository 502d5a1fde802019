"""The words that are known: those of any game, to which a game's `Vocabulary` adds its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from games.drawing.style import style_of
from games.game import Game
from games.vocabulary import vocabulary_of

ENGLISH = """
VERB act move: move, moves, moving, bring, develop, developing, slide, sliding, shift, send, step,
    swing, lift, hop, jump, leap, get, use, using, sidestep, sacrifice, sac, nudge, run, walk,
    march, reposition, relocate, transfer
VERB act go: go, goes, going, head
VERB act advance: advance, advances, advancing, push, pushes, pushing
VERB act retreat: retreat, retreats, retreating, withdraw, pull
VERB act put: put, putting, place, placing, drop, mark, set, occupy, stick, fill, claim, draw
VERB act play: play, plays, playing, make, makes, making, try, choose, pick, select, give, gives,
    giving, deliver, go with, go for, start with, open with, answer with, reply with, start
VERB act take: take, taking, grab, grabbing
VERB act capture: capture, captures, capturing, takes, kill, kills, eat, eats, chop, snatch, nab,
    remove, trade, exchange, swap, take out, take off, knock out, win the, win a, win his, get rid
    of
VERB kind recapture: recapture, recaptures, recapturing, retake, takes back, capture back
VERB kind pass: pass, passes, passing, skip, skip my turn, skip my move, pass my turn, pass the
    turn, pass turn, skip turn, pass this turn
VERB command undo: undo, take back, takeback, take it back, take that back, take my move back, undo
    that, go back a move, go back one move, undo my last move, undo the last move, undo last move,
    take back my last move, take back the last move, take back my move, take back that move
VERB command resign: resign, give up, surrender, concede, forfeit
VERB command draw: draw, offer a draw, offer draw, call it a draw, propose a draw
VERB command flip: flip the board, flip board, rotate the board, turn the board around
VERB act capture: take back
VERB past: did, was, were, had, should have, could have, would have, last move, previous move, just
    played, just happened
VERB past move: played, moved, went, pushed, placed
VERB past capture: took, taken, captured
AUX modal: is, are, am, be, has, have, would, will
AUX modal do: do, does, doing
AUX modal should: should, shall, must, ought, need, supposed
AUX modal can: can, could, may, able, possible, legal, allowed, illegal
AUX request: can you, could you, would you, will you, can u, could u
VERB act play: do
WH question open: what, which, where, show me
WH question how: how
WH question howto: how do, how to, how should
WH question why: why, how come, what is wrong with, explain, the point of, the idea behind, the
    reason
WH question: when, who, whose, whether, what about, how about, what if, what happens if, what do you
    think of, what do you think about, tell me, look at, check if, check whether
ADV question: maybe, perhaps, might, if, suppose, think, thinking, wonder, wondering, consider,
    considering, probably, unless, later, next time, after, before, until, once, rather, say,
    imagine, assume
CCONJ question or: or, versus, vs, instead, than
PART not: not, do not, never, no, nope, nah, avoid, without, except, but, stop, wait, neither, none,
    nothing, cancel, never mind, nevermind, forget it, forget, refuse, leave, keep, hold
INTJ yes: yes, yeah, yep, yup, y, sure, that one, go ahead, go on, ok, okay, alright, all right,
    correct
INTJ yes play: do it, play it, do that, play that, go for it, play that move, make that move
INTJ filler: please, pls, plz, thanks, thank you, now, right now, just, then, so, well, hey, hi,
    hello, oh, um, uh, hmm, oops, let us, let me, i will, i shall, i want to, i want, i wanna, i
    would like to, i would like, i am going to, i am gonna, i am, i mean, i meant, we will, time to,
    go ahead and, my move is, here, there, out, over there, again, of the board, on the board, hand,
    already, simply, actually, for me, empty, free, open, very, exactly, far, that is, the game,
    somewhere, anywhere, away, directly, for now, this time, i choose, out of there
NOUN topic threat: threat, threats, threaten, threatens, threatened, threatening, danger, dangers,
    hanging, hang, attacked, attacking, under attack, up to, planning, plotting, worry, worried,
    watch out, look out, careful, afraid, trap, traps, risk, want, wants, trying, miss, missing,
    defend, aiming, atari, do nothing, did nothing, attack me, attacks, scared
ADJ topic check: in check
ADJ topic safe: safe, dangerous, risky
NOUN topic standing: winning, win, wins, won, ahead, losing, lose, lost, behind, lead, leads,
    leading, score, eval, evaluation, evaluate, assess, advantage, chances, chance, odds, stand,
    stands, standing, am i doing, are we doing, is it going, position, equal, even, level, drawn,
    upper hand, on top, situation, worse, trouble, status, is it looking, things, how far, how
    close, how many moves, moves left, am i up, am i down, game going, favoured, favored, favourite,
    favorite, win the game, how bad, has more, have more, has the most, material, beat, count, how
    do things, more territory
ADJ topic better: better
NOUN topic hint: hint, hints, clue, tip, tips, best, strongest, suggest, suggestion, suggestions,
    recommend, recommendation, advice, advise, stuck, idea, ideas, plan, help me, need help, some
    help, what now, now what, what next, next, what to, a good move, good moves, would you do, would
    you play, solve, solution, continue, right move
ADJ topic verdict: good, bad, mistake, blunder, wrong, sound, fine, work, works, wise, smart, worth,
    strong, weak, error, terrible, decent, playable, that right, this right, mess up, analyse,
    analyze, rate, judge
NOUN topic moves: options, choices, legal moves, possible moves, available, list, possibilities, my
    moves, have to
NOUN topic turn: whose turn, whose move, whose go, my turn, your turn, who moves, who is to move,
    who is next, who plays, my go
NOUN topic help: help, commands, can i say, can i type, can i ask, can you do, this work, understand
DET article: the, a, an, that, this, some, these, those, any, have the, let the
DET owner mine: my, our, i, we, me, mine, have my, let my, own
DET owner theirs: his, her, their, your, its, enemy, opponent, opposing, my opponent, he, she, they,
    you, him, them, computer, bot, engine
PRON piece: it, one, that, this, anything, something
NOUN piece: piece, pieces, guy, counter, token, marker, mark, chip
NOUN gap: gap
NOUN move: move
NOUN place corner: corner, corners
NOUN place edge: edge, edges, side, sides, border, wall
NOUN place middle: middle, centre, center, central, mid, dead centre, dead center
NOUN place square: square, squares, cell, point, spot, space, spaces, box, field, intersection, slot
NOUN place row: row
NOUN place rank: rank
NOUN place column: column, col, file
NOUN step: step, steps
ADJ way top: top, upper, topmost, uppermost, higher, highest, north
ADJ way bottom: bottom, lower, lowest, south
ADJ way left: left, leftmost, west, lefthand
ADJ way right: right, rightmost, east, righthand
ADV way top: up, upward, upwards
ADV way bottom: down, downward, downwards
ADV way forward: forward, forwards
ADV way back: back, backward, backwards
ADJ way forward: front, frontmost
ADJ way back: back, rear
ADV line straight: straight
ADV line diagonal: diagonally, diagonal
ADV line sideways: sideways, across
ADP role to: to, onto, into, towards, toward, as, in to, on to, over to
ADP role from: from, off
ADP role on: on, at, in, of, that is on, which is on, that is at, that is in, standing on, near,
    around
ADP role with: with, by, using
ADP role over: over, for
ADP role via: via, through, by way of, landing on, land on
ADP near top: above, on top of
ADP near bottom: below, under, beneath, underneath
ADP near left: left of, to the left of, on the left of
ADP near right: right of, to the right of, on the right of
ADP near forward: in front of
ADP near: next to, beside, adjacent to, touching
CCONJ and: and, and then
"""
"""An entry has a part of speech, a sort of word, perhaps a meaning, and the ways to say that.
Where a word is in several entries, the first is its likeliest."""
CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
PARAPHRASES = {
    "top left": "northwest, topleft",
    "top right": "northeast, topright",
    "bottom left": "southwest, bottomleft",
    "bottom right": "southeast, bottomright",
    "first": "former",
    "last": "latter",
    "and": "&",
    "to": "->, >, →",
}
CONTRACTIONS = {
    r"\b(can'?t|cannot)\b": "can not",
    r"\bwon'?t\b": "will not",
    r"\b(do|does|did|is|was|are|should|would|could|have|must)n'?t\b": r"\1 not",
    r"\b(what|who|where|how|that|it|he|she|there)'s\b|\b(what|who|how|that)s\b": r"\1\2 is",
    r"\blet'?s\b": "let us",
    r"\bi'?m\b": "i am",
    r"\bi'?d\b": "i would",
    r"'ll\b|(?<=\bi)ll\b": " will",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'s\b": "",
    r"\ba-(?=[a-z]{4})": "the a ",
}


class Word(NamedTuple):
    """One word, or a few that act as one. `tag` is its part of speech, or X if it is unknown."""

    text: str
    tag: str = "X"
    sort: str = ""
    meaning: str = ""


Key = tuple[str, ...]


class Lexicon(NamedTuple):
    """Both tables are by a phrase's tokens."""

    senses: dict[Key, list[Word]]
    paraphrases: dict[Key, list[str]]


def tokens(text: str) -> list[str]:
    """Split text into words. Whatever has a digit may be notation, and is left as it is."""
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for short, long in CONTRACTIONS.items():
        text = re.sub(short, long, text, flags=re.IGNORECASE)
    text = re.sub(r"(?<!\S)\d+\.+\s*(?=[a-zA-Z]+\d|O-)", "", text)  # A move's number.
    text = re.sub(r"(?<=\d)(?=-?>|→)|(?<=[>→])", " ", text)
    found = []
    for chunk in re.findall(r"[^\s,;.!?\"'“”()]+", text):
        is_notation = re.search(r"\d(?!.*-[a-z]{3})|^(\w)(-\1)+\W?$|>", chunk)
        found += [chunk] if is_notation else re.findall(r"[^-:]+", chunk.lower())
    return found


@cache
def lexicon_of(game: Game) -> Lexicon:
    """Gather the words of a game."""
    senses: dict[Key, list[Word]] = defaultdict(list)
    for tag, sort, meaning, phrases in _entries(game):
        for phrase in filter(None, map(str.strip, phrases.split(","))):
            senses[_key(phrase)].append(Word(phrase, tag, sort, meaning))
    paraphrases = {
        _key(phrase): tokens(known)
        for known, phrases in (PARAPHRASES | vocabulary_of(game).paraphrases).items()
        for phrase in phrases.split(",")
    }
    return Lexicon(dict(senses), paraphrases)


def _key(phrase: str) -> Key:
    return tuple(token.lower() for token in tokens(phrase))


def _entries(game: Game) -> Iterator[tuple[str, str, str, str]]:
    own = vocabulary_of(game)(game.start())
    for kind, words in own.move_words.items():
        yield "VERB", "kind", kind, f"{kind}, {words}"
    for piece, words in own.piece_words.items():
        yield "NOUN", "piece", piece, f"{piece}, {piece}s, {words}"
    for region in own.regions():
        yield "ADJ", "region", region, region
    for player, side in enumerate(game.sides):
        yield "PROPN", "side", str(player), f"{side}, {side}s"
    for entry in re.split(r"\n(?=\S)", ENGLISH.strip()):
        head, _, phrases = " ".join(entry.split()).partition(":")
        tag, sort, *meaning = head.split()
        yield tag, sort, "".join(meaning), phrases
    for number, word in enumerate(CARDINALS.split(), 1):
        yield "NUM", "number", str(number), word
    for number, word in enumerate(ORDINALS.split(), 1):
        yield "ADJ", "ordinal", str(number), f"{word}, {number}{word[-2:]}"
    yield "ADJ", "ordinal", "-1", "last"
    for column in filter(str.isalpha, style_of(game).coordinates[0]):
        yield "PROPN", "column", column, column
