"""The recipes of docs/controllers.md, as they are printed."""
import re

from support.product import SOURCE


def recipe(heading, language="ini"):
    page = (SOURCE / "docs/controllers.md").read_text()
    return re.search(rf"## {heading}\n.*?```{language}\n(.*?)```", page, re.S)[1]
