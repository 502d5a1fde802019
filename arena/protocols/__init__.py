"""Our bots as engines for other programs."""

from importlib import metadata


def version() -> str:
    """Return the version to announce."""
    try:
        return metadata.version("plyground")
    except metadata.PackageNotFoundError:
        return "unreleased"
