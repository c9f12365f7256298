"""Includes point one way, and each library is used in one folder only."""
import re

from support.product import SOURCE

# Each may include those after it. Those in one group do not include each other.
ORDER = ["run", "control", "link", "jack", "config", "engine", "send", "files", "mixer terrain analysis", "messages", "net",
         "schema", "base"]
SHARED_WITH_CLIENTS = {"net", "schema", "base"}
HOME_OF_LIBRARY = {
    "aubio/": "analysis", "fftw3": "analysis", "libqhull": "terrain", "lo/": "net", "sys/socket": "net", "jack/": "jack", "systemd/": "run",
    "sndfile": "files", "soxr": "files", "mysofa": "files", "libav": "files", "png.h": "files", "ini.h": "config",
    "ebur128": "base", "ableton/": "link",
}
WITHOUT_INPUT_OR_OUTPUT = ("engine", "analysis", "mixer")
INPUT_OR_OUTPUT = re.compile(r"\b(fopen|clock_gettime|time|getenv|rand|printf|fprintf|read|write|socket)\(")


def sources(folder):
    found = sorted(path for path in (SOURCE / folder).rglob("*") if path.suffix in (".c", ".cpp", ".h", ".def"))
    assert found
    return [(path.relative_to(SOURCE), path.read_text()) for path in found]


def included_folders(text):
    return set(re.findall(r'#include "(\w+)/', text))


def test_every_folder_has_its_place_in_the_order():
    assert {path.name for path in (SOURCE / "daemon").iterdir() if any(path.glob("*.[ch]"))} == set(" ".join(ORDER).split())


def test_folders_include_only_those_below_them():
    upwards = []
    for rank, group in enumerate(ORDER):
        below = " ".join(ORDER[rank + 1:]).split()
        for folder in group.split():
            for path, text in sources(f"daemon/{folder}"):
                upwards += [f"{path} includes {other}/" for other in included_folders(text) - {folder, *below}]
    assert not upwards, "\n".join(upwards)


def test_each_library_has_one_home():
    strays = [f"{path} includes {library}" for path, text in sources("daemon")
              for library, home in HOME_OF_LIBRARY.items() if f"#include <{library}" in text and path.parts[1] != home]
    assert not strays, "\n".join(strays)


def test_clients_use_only_the_shared_folders():
    for client in ("cli", "web"):
        for path, text in sources(f"clients/{client}"):
            assert included_folders(text) <= {client, *SHARED_WITH_CLIENTS}, path


def test_the_engine_and_the_mixer_read_no_clock_file_or_socket():
    for folder in WITHOUT_INPUT_OR_OUTPUT:
        for path, text in sources(f"daemon/{folder}"):
            assert not INPUT_OR_OUTPUT.search(text), path
            assert not included_folders(text) & {"send", "files", "net"}, path
