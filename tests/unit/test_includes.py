"""Includes point one way, and each library is used in one folder only."""
import re

from support.product import SOURCE

MAY_INCLUDE = {
    "base": "", "model": "base", "listen": "base model", "terrain": "base model", "mixer": "base model",
    "io": "base model", "engine": "base model listen terrain", "host": "base model io engine mixer terrain",
}
HOME_OF_LIBRARY = {"aubio/": "listen", "libqhull": "terrain", "lo/": "io", "sndfile": "io", "ini.h": "io", "soxr": "io",
                   "jack/": "host", "pthread": "host", "sys/socket": "io"}
NOT_FOR_THE_ENGINE = re.compile(r"\b(fopen|clock_gettime|time|getenv|rand|printf|fprintf|read|write|socket)\(")


def sources(folder):
    found = sorted((SOURCE / folder).rglob("*.[ch]"))
    assert found
    return [(path, path.read_text()) for path in found]


def test_folders_include_only_those_below_them():
    for folder, below in MAY_INCLUDE.items():
        for path, text in sources(f"daemon/{folder}"):
            assert set(re.findall(r'#include "(\w+)/', text)) <= {folder, *below.split()}, path


def test_each_library_has_one_home():
    for path, text in sources("daemon"):
        for library, home in HOME_OF_LIBRARY.items():
            assert f"#include <{library}" not in text or path.parent.name == home, path


def test_clients_use_only_the_shared_folders():
    for path, text in sources("clients"):
        assert not set(re.findall(r'#include "(\w+)/', text)) & {"engine", "host", "listen", "mixer", "terrain"}, path


def test_the_engine_and_the_mixer_read_no_clock_file_or_socket():
    for folder in ("engine", "listen", "mixer"):
        for path, text in sources(f"daemon/{folder}"):
            assert not NOT_FOR_THE_ENGINE.search(text), path
