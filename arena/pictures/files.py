"""Gets the pixels of a picture, from a file or from the clipboard."""

import math
import warnings
from pathlib import Path

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from games.errors import InputError

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "AVIF", "TIFF")
MOST_PIXELS = 40_000_000
"""A screenshot of an 8K screen has 33 million."""
WORKING_PIXELS = 2_500_000
"""A larger picture is shrunk to about this, since finding a grid takes time for every pixel."""
TOO_LARGE = f"is too large: crop it to the board, or to under {MOST_PIXELS // 10**6} megapixels"


def open_picture(path: Path) -> Image.Image:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return _prepared(Image.open(file, formats=FORMATS))
        except Image.DecompressionBombError:
            raise InputError(f"{path.name} {TOO_LARGE}") from None
        except UnidentifiedImageError:
            kinds = ", ".join(FORMATS)
            raise InputError(f"{path.name} is not a picture of these kinds: {kinds}") from None
        except (OSError, ValueError, SyntaxError, RuntimeError) as error:
            raise InputError(f"{path.name} is damaged: {error}") from None


def paste_picture() -> Image.Image | None:
    """Return the picture on the clipboard, or that of a file which was copied to it."""
    from PIL import ImageGrab

    try:
        found = ImageGrab.grabclipboard()
        if isinstance(found, list):
            return open_picture(Path(found[0])) if found else None
        return found and _prepared(found)
    except NotImplementedError:
        raise InputError(
            "the clipboard has no position or game, and pasting a picture needs xclip or wl-paste:"
            " install one, or drop the picture's file on the window"
        ) from None
    except Image.DecompressionBombError:
        raise InputError(f"the picture {TOO_LARGE}") from None
    except ChildProcessError:  # The clipboard's program had no picture to give.
        return None


def _prepared(picture: Image.Image) -> Image.Image:
    """Return it upright, opaque, in RGB, and of a size to work on."""
    pixels = picture.width * picture.height
    if pixels > MOST_PIXELS:  # Only the header has been read so far.
        raise Image.DecompressionBombError
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):
        picture = picture.point(lambda shade: shade / 257)  # It has 16 bits of grey.
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    picture = picture.reduce(math.ceil(math.sqrt(pixels / WORKING_PIXELS)))
    if mode == "RGB":
        return picture
    alpha = picture.getchannel("A")
    is_pale = ImageStat.Stat(picture.convert("L"), alpha).median[0] > 200
    page = Image.new("RGB", picture.size, "gray" if is_pale else "white")
    page.paste(picture, mask=alpha)
    return page
