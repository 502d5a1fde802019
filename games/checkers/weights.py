"""What each feature of a position is worth, in hundredths of a man.

Every weight is a pair: its worth on a full board, and on an empty one. Squares are Black's. The
values were fitted to the results of self-play by logistic regression, and rounded.
"""

MAN = (
    (  0,   0), (  0,   0), (  0,   0), (  0,   0),
    (108, 107), (118,  91), (119,  96), (112,  92),
    (101, 107), (111,  98), (100, 104), ( 98, 115),
    ( 94, 121), ( 94, 112), ( 99, 109), ( 84, 120),
    ( 76, 115), ( 80, 108), ( 87, 107), ( 84, 117),
    ( 85, 116), ( 74, 123), ( 65, 128), ( 70, 120),
    (105, 115), (110, 114), ( 98, 120), ( 75, 119),
    (  0,   0), (  0,   0), (  0,   0), (  0,   0),
)  # fmt: skip
"""A man on each square. Those at home are counted below; one on the last row cannot move."""

BACK_ROW = (
    (  0,   0), (111, 102), (142,  90), (238, 212),
    (118,  98), (233, 228), (242, 226), (345, 377),
    ( 95, 107), (215, 208), (237, 211), (349, 319),
    (218, 203), (332, 329), (348, 314), (465, 444),
)  # fmt: skip
"""The men on squares 1 to 4 together, numbered with a bit for each square."""

KING = (
    (115, 130), (117, 132), (112, 126), (120, 134),
    (118, 133), (119, 134), (123, 139), (117, 132),
    (121, 134), (124, 143), (125, 141), (122, 135),
    (126, 139), (122, 143), (130, 148), (126, 139),
    (126, 137), (124, 142), (128, 138), (126, 139),
    (120, 133), (127, 137), (126, 139), (122, 135),
    (115, 134), (120, 138), (126, 135), (122, 133),
    (101, 120), (115, 134), (115, 135), (115, 133),
)  # fmt: skip
"""A king on each square."""

SAFE_MOVES = (
    (  0,   0), ( 34,  22), ( 48,  28), ( 57,  32), ( 64,  33),
    ( 65,  35), ( 67,  35), ( 70,  35), ( 73,  33), ( 78,  29),
)  # fmt: skip
"""Having this many steps, from none up, that walk into no jump."""

TRIANGLE = (-6, 31)
"""Men on 2, 3 and 7, which guard the back row."""
TRAPPED_KING = (-25, 5)
"""A king with no safe step."""
RUNAWAY = (10, 16)
"""A man that nothing stops from crowning."""
BACKED = (-2, 2)
"""A man with another just in front of it."""
FIRST_KING = (25, 2)
"""Having any king."""
THREATENED = (-13, -19)
"""A piece of the mover's that could be jumped next."""
TURN = (-2, 5)
"""Being the one to move."""
OPPOSITION = (-2, 0)
"""With equal pieces, having "the move": the parity that makes the other side give way."""
LEAD = (-47, 30)
"""Having more pieces. It grows as they are traded."""
