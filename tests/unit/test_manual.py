"""The manual's links lead somewhere, its configs are accepted, and its words are explained."""
import re

import pytest

from support.product import SOURCE

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text())):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {name}#{anchor}"


def test_every_config_in_the_manual_is_accepted(product):
    folder = product.clip_folder([[0.5] * 100])
    blocks = [(page, block) for page in PAGES for block in re.findall(r"```ini\n(.*?)```", page.read_text(), re.S)]
    assert len(blocks) > 10
    for page, block in blocks:
        generated = set(re.findall(r"\[pool ([\w-]+)\][^\[]*\ngenerator", block))
        pools = set(re.findall(r"(?:/pool/|\[pool )([\w-]+)", block)) - generated
        text = re.sub(r"(?m)^(path|weights|sofa_file|layout = binaural).*", "", block) + "".join(f"\n[pool {name}]\npath = {folder}" for name in pools)
        done = product.run(*product.daemon_words(text), "--check")
        assert done.returncode == 0, f"{page.name}: {done.stderr}"


def test_every_page_is_in_the_readme_and_is_installed():
    for page in PAGES[1:]:
        assert f"](docs/{page.name})" in PAGES[0].read_text(), page.name
        assert f"\tdocs/{page.name}" in (SOURCE / "make/docs.am").read_text(), page.name


@pytest.mark.parametrize("word", ["lead", "hop", "epoch", "stream", "cue"])
def test_a_page_that_uses_a_word_of_our_own_explains_it(word):
    """The page defines the word, which is then in italics, or links it to the glossary."""
    assert f"\n| {word.title()} |" in (SOURCE / "docs/glossary.md").read_text()
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
        if page.name not in ("architecture.md", "glossary.md", "reference.md") and re.search(rf"(?i)\b{word}s?\b", prose):
            assert re.search(rf"\*{word}s?\*|\[{word}s?\]\(glossary\.md", prose), page.name
