"""Configs that include other files."""
import pytest

from support import music


def write(product, files):
    for name, text in files.items():
        (product.folder / name).parent.mkdir(exist_ok=True)
        (product.folder / name).write_text(text)
    return product.folder / "main.conf"


def check(product, files):
    return product.run(*product.daemon_words(config=write(product, files)), "--check")


def test_files_add_up_and_the_later_word_holds(product):
    main = """include = "my parts/a.conf"  # shared
[terrain]
speed = 3
Include: my parts/b.conf
peak = 77
[scene calm]
/terrain/speed = 2
"""
    (product.folder / "my parts").mkdir()
    product.sound_file(music.tone(400, 0.1), path=product.folder / "my parts/drip.wav")
    done = check(product, {"main.conf": main, "my parts/b.conf": "[pool drip]\npath = .\n[terrain]\nspeed = 9\n",
                           "my parts/a.conf": "include = b.conf\n[scene calm]\n/terrain/speed = 1\n/spawn/count = 5\n"})
    lines = done.stdout.splitlines()
    assert {"speed = 3", "peak = 77", "/terrain/speed = 2", "/spawn/count = 5"} <= set(lines), done.stderr
    assert "/terrain/speed = 1" not in lines and any(line.startswith("path = ") and "my parts" in line for line in lines)


@pytest.mark.parametrize("other, place, words", [
    ("[terrain]\n\nsped = 1", "other.conf:3", "did you mean speed?"), ("\nnonsense", "other.conf:2", "is not a setting"),
    ("speed = 1", "other.conf:1", "a section must come first"), ("\n[pool p]\n", "other.conf:2", "path"),
    ("[pool p]\npath = nowhere", "other.conf:2", "nowhere"), ("\ninclude = ./main.conf", "other.conf:2", "would include itself"),
    ("include = none.conf", "other.conf:1", "none.conf: cannot be read"), ("include = .", "other.conf:1", "is not a file"),
    ("include =", "other.conf:1", "the file is missing"), ("[terrain]\nspeed = 1\nspeed = 2", "other.conf:3", "given twice"),
    ("[scene calm]\n[scene]\norder = calm clam", "other.conf:3", "did you mean calm?"),
    ("[scene]\nfirst = calm", "other.conf:2", 'no scene "calm"')])
def test_a_mistake_is_told_with_its_own_file_and_line(product, other, place, words):
    done = check(product, {"main.conf": "[terrain]\ninclude = other.conf\n", "other.conf": other})
    assert done.returncode == 1 and f"{place}: " in done.stderr and words in done.stderr, done.stderr


def test_a_chain_of_too_many_files_is_refused(product):
    done = check(product, {"main.conf": "include = 0.conf", **{f"{i}.conf": f"include = {i + 1}.conf" for i in range(70)}})
    assert done.returncode == 1 and "62.conf:1: " in done.stderr and "at most 64 files" in done.stderr
