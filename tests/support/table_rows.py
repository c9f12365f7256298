"""The rows of the daemon's tables, read from their source apart from any of the product's code."""
import re

from support.product import SOURCE

PARAMETER_KINDS = "NUMBER INTEGER SWITCH CHOICE TEXT COLOURS PATH".split()
SENT_KINDS = "STREAM EVENT REPLY".split()
ARGUMENT_KINDS = "ARG_INTEGER ARG_NUMBER ARG_NAME ARG_TEXT MAYBE_INTEGER MAYBE_NUMBER".split()


class Names(dict):
    """A word that is no constant stands for itself."""

    def __missing__(self, word):
        return word


def spell_choices(found):
    """A row's choices and its default, as people write them."""
    words, usual = (re.sub(r"(?<=\d)_", ".", part.lower()) for part in found.groups())
    return f"{words.replace(',', ' ').split()!r}, {usual!r}"


def table_rows():
    """Each row as its kind and then its fields. A row is also a Python expression, once comments have gone."""
    capacity = (SOURCE / "daemon/base/capacity.h").read_text()
    names = Names({word: int(number) << int(shift or 0)
                   for word, number, shift in re.findall(r"(\w+) = (\d+)(?: << (\d+))?,", capacity)})
    names.update(INT32_MIN=-2 ** 31, INT32_MAX=2 ** 31 - 1)
    for kind in [*PARAMETER_KINDS, *SENT_KINDS, *ARGUMENT_KINDS, "COMMAND"]:
        names[kind] = lambda *fields, kind=kind: (kind, *fields)
    names["SECTION"] = lambda name, word, _, text: ("REPLY", "WORLD", f"LIST_{name}", f"/list/{word}", "s", "name", text)
    names["IDLE"] = names["RIG"] = lambda *fields: None
    folder = SOURCE / "daemon/schema/table"
    text = "".join((folder / name).read_text()
                   for name in re.findall(r'#include "schema/table/(.*)"', (folder / "all.def").read_text()))
    text = re.sub(r'("(?:\\.|[^"\\])*")|/\*.*?\*/|(?<=\d)f\b', lambda found: found[1] or "", text, flags=re.S)
    text = re.sub(r"(?<=\s)\(([A-Z0-9_,\s]+)\),\s+(\w+)", spell_choices, text)
    rows = eval("[" + re.sub(r"\)\s*\n(?=[A-Z])", "),\n", text) + "]", {}, names)
    return [row for row in rows if row]
