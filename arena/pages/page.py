"""Renders HTML pages that need no other file. Every value is escaped unless it is `Markup`."""

from base64 import b64encode
from functools import cache
from pathlib import Path

import jinja2

from games.plumbing.files import replacing

TEMPLATES = Path(__file__).with_name("templates")


def write_page(path: Path, template: Path, **values: object) -> None:
    """Render `template`, which extends `base.html` and fills its `title` and `body` blocks."""
    with replacing(path) as file:
        file.writelines(_load(template).generate(values))


def fragment(**values: object) -> str:
    """Render a result for a notebook. `templates/notebook.html` lists the values."""
    return _load(TEMPLATES / "notebook.html").render(values, data_uri=_data_uri)


def _data_uri(svg: str) -> str:
    """As an image, a figure keeps its styles to itself, and shows in an untrusted notebook."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode(errors='replace')).decode()}"


@cache
def _load(template: Path) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template.name)
