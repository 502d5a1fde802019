"""Renders HTML pages that need no other file. Every value is escaped unless it is `Markup`."""

from pathlib import Path

import jinja2

from games.plumbing.files import replacing


def write_page(path: Path, template: Path, **values: object) -> None:
    """Render `template`, which extends `base.html` and fills its `title` and `body` blocks."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with replacing(path) as file:
        file.writelines(environment.get_template(template.name).generate(values))
