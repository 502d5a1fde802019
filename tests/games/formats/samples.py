"""Makes small files in binary formats."""

import struct


def wthor(*lines, size=8):
    """Return a `.wtb` of games between players 1 and 2 in tournament 0, each ending 40-24."""
    data = struct.pack("<4BIHHB3x", 20, 25, 1, 31, len(lines), 0, 2024, size)
    for line in lines:
        moves = bytes(10 * int(row) + ord(column) - ord("a") + 1 for column, row in line.split())
        data += struct.pack("<3H2B60s", 0, 1, 2, 40, 38, moves)
    return data


def wthor_names(width, *names):
    return bytes(16) + b"".join(name.encode("cp1252").ljust(width, b"\0") for name in names)
