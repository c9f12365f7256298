"""No file of a program needs, however indirectly, a file that needs it. The objects' symbols tell."""
import subprocess

import pytest

from support.product import BUILD, SOURCE

pytestmark = pytest.mark.slow

SHARED = ["daemon/net", "daemon/schema", "daemon/base"]
FOLDERS_OF_PROGRAM = {"terrasongd": ["daemon"], "terrasong": ["clients/cli", *SHARED], "terrasong-web": ["clients/web", *SHARED]}


def symbols(objects, which):
    """Pairs of a file and a symbol. nm is slow to start, so it is given all the objects at once."""
    listing = subprocess.check_output(["nm", "--extern-only", "--print-file-name", which, *objects], text=True, cwd=BUILD)
    return [(line.split(".o:")[0] + ".c", line.split()[-1]) for line in listing.splitlines()]


def needs_of_files(folders):
    """For each source file, the others whose functions or data it uses."""
    names = [path.relative_to(SOURCE) for folder in folders for path in (SOURCE / folder).rglob("*.c")]
    # A file for a library that is switched off has no object.
    objects = [name.with_suffix(".o") for name in names if (BUILD / name.with_suffix(".o")).exists()]
    homes = {symbol: name for name, symbol in symbols(objects, "--defined-only")}
    needs = {str(path.with_suffix(".c")): set() for path in objects}
    for name, symbol in symbols(objects, "--undefined-only"):
        if symbol in homes:
            needs[name].add(homes[symbol])
    return needs


def reached_from(name, needs):
    reached, pending = set(), [name]
    while pending:
        new = needs[pending.pop()] - reached
        reached |= new
        pending += new
    return reached


def cycles(needs):
    reach = {name: reached_from(name, needs) for name in needs}
    return sorted({tuple(sorted(other for other in reach[name] if name in reach[other])) for name in needs} - {()})


def test_a_cycle_is_found_through_any_number_of_files():
    assert cycles({"main": {"a"}, "a": {"b"}, "b": {"c"}, "c": {"a", "leaf"}, "leaf": set()}) == [("a", "b", "c")]


@pytest.mark.parametrize("program", FOLDERS_OF_PROGRAM)
def test_no_files_call_each_other(program):
    if program == "terrasong-web" and not (BUILD / program).exists():
        pytest.skip("built without the bridge")
    folders = FOLDERS_OF_PROGRAM[program]
    needs = needs_of_files(folders)
    assert needs[f"{folders[0]}/main.c"]
    found = cycles(needs)
    assert not found, "\n".join(" ".join(cycle) for cycle in found)
