"""The rules of chess, for a person to read."""

from games.guide import Page

PAGES = (
    Page(
        "The aim",
        "White moves first, and then the players take turns. A piece captures by moving onto an "
        "enemy's square. You win by checkmate: you attack the enemy king, and it cannot escape.",
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1",
        shows="a1a8",
        game="chess",
    ),
    Page(
        "The king",
        "The king moves one square in any direction, but never to a square that is attacked.",
        "7k/7p/8/8/3K4/8/8/8 w - - 0 1",
        reach_of=(4, 3),
    ),
    Page(
        "The queen",
        "The queen moves any distance along a rank, a file or a diagonal, until a piece is in her "
        "way. She is worth about nine pawns.",
        "k7/8/5p2/8/3Q4/8/3P4/7K w - - 0 1",
        reach_of=(4, 3),
    ),
    Page(
        "The rook",
        "A rook moves any distance along a rank or a file. It is worth about five pawns.",
        "k7/3p4/8/8/3R2P1/8/8/7K w - - 0 1",
        reach_of=(4, 3),
    ),
    Page(
        "The bishop",
        "A bishop moves any distance along a diagonal, so it stays on squares of one colour. It is "
        "worth about three pawns.",
        "k7/8/5p2/8/3B4/8/8/7K w - - 0 1",
        reach_of=(4, 3),
    ),
    Page(
        "The knight",
        "A knight moves two squares one way and one to the side. It alone jumps over other pieces. "
        "It is worth about three pawns.",
        "k7/8/8/2ppp3/3N4/2PPP3/8/7K w - - 0 1",
        reach_of=(4, 3),
    ),
    Page(
        "The pawn",
        "A pawn moves one square forward, or two from where it starts. It cannot capture straight "
        "ahead: it captures one square diagonally forward.",
        "k7/8/8/8/8/4n3/3P4/7K w - - 0 1",
        reach_of=(6, 3),
    ),
    Page(
        "Check and pins",
        "A king that is attacked is in check. You must move it, capture the attacker, or put a "
        "piece between them. No move may leave your own king in check, so a piece that shields it "
        "is pinned.",
        "4k3/4r3/8/8/8/8/4N3/4K3 w - - 0 1",
        forbids=((6, 4), (5, 2)),
    ),
    Page(
        "Castling",
        "Move the king two squares towards a rook, and the rook hops over it. Neither may have "
        "moved before, and the squares between them must be empty. The king may not castle out of, "
        "through or into check. In Chess960 both end on these same squares: move the king onto "
        "its rook.",
        "4k3/8/8/8/8/8/5PPP/4K2R w K - 0 1",
        shows="e1g1",
        game="chess",
    ),
    Page(
        "En passant",
        "A pawn that has just moved two squares can be captured by a pawn beside it, as if it had "
        "moved only one. This is allowed only on the very next move.",
        "4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1",
        moves="d7d5",
        shows="e5d6",
    ),
    Page(
        "Promotion",
        "A pawn that reaches the far rank becomes a queen, a rook, a bishop or a knight, as you "
        "choose.",
        "8/3P4/8/8/8/6k1/8/4K3 w - - 0 1",
        shows="d7d8q",
    ),
    Page(
        "Draws",
        "A player who has no legal move and is not in check is stalemated, as Black is here, and "
        "the game is drawn. It is also drawn by agreement, when a position comes up a third time, "
        "after fifty moves each with no capture or pawn move, and when too few pieces are left to "
        "mate.",
        "7k/8/8/6Q1/8/8/8/4K3 w - - 0 1",
        shows="g5g6",
    ),
)
