"""A result as one HTML page that needs no other file."""

from base64 import b64encode
from importlib.resources import files
from importlib.util import find_spec

from jinja2 import Environment, StrictUndefined

from ..engine import VERSION
from ..engine.errors import AffrayError
from .layout import Chart
from .results import Result


def require_charts() -> None:
    if find_spec("matplotlib") is None:
        raise AffrayError('an HTML report needs the extra `report`: pip install ".[report]"')


def page(result: Result) -> str:
    require_charts()
    from .charts import NARROW, WIDE, svg

    def pictures(chart: Chart) -> list[str]:
        return [
            f"data:image/svg+xml;base64,{b64encode(svg(chart, width)).decode()}" for width in (WIDE, NARROW)
        ]

    template = files(__package__).joinpath("templates", "report.html").read_text("utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(
        result=result,
        summary=result._summary(),
        blocks=[(type(block).__name__, block) for block in result._blocks()],
        pictures=pictures,
        version=VERSION,
    )
