"""The manual's links lead somewhere, and its configs and test names are real."""
import re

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
        pools = set(re.findall(r"(?:/pool/|\[pool )([\w-]+)", block))
        text = re.sub(r"(?m)^(path|weights|sofa_file|layout = binaural).*", "", block) + "".join(f"\n[pool {name}]\npath = {folder}" for name in pools)
        done = product.run(*product.daemon_words(text), "--check")
        assert done.returncode == 0, f"{page.name}: {done.stderr}"


def test_each_promise_names_a_test_that_exists():
    tests = "".join(path.read_text() for path in (SOURCE / "tests").rglob("test_*.py"))
    table = (SOURCE / "docs/service.md").read_text().split("| Promise |")[1].split("\n", 1)[1]
    for name in re.findall(r"`([\w/]+(?:\.py)?)…?`", table):
        assert name.startswith("/") or (SOURCE / "tests" / name).exists() or f"def test_{name}" in tests, name
