"""Lists the features that are present in a described position."""

from games.bits import without_lowest
from games.compiler import Array, inline
from games.compiler.casts import uint64
from games.compiler.intrinsics import lowest_index
from games.encoding import WORD


@inline
def list_features(words: Array, features: Array) -> int:
    """Fill `features`, and count them."""
    count = 0
    for word in range(len(words)):
        bits = words[word]
        while bits:
            features[uint64(count)] = uint64(word * WORD) + lowest_index(bits)
            count += 1
            bits = without_lowest(bits)
    return count


@inline
def list_images(words: Array, images: Array, features: Array) -> int:
    """The same for the position as one row of `Encoding.feature_images` turns it."""
    count = list_features(words, features)
    for place in range(count):
        features[place] = images[features[place]]
    return count
