"""The manual's commands for games, against a live daemon."""
import re
import shlex

from support.product import BUILD, SOURCE


def test_the_manuals_example_plays_moves_and_stops(product, jack):
    page = (SOURCE / "docs/games.md").read_text()
    config = re.search(r"```ini\n(.*?)```", page, re.S)[1].replace("sounds/steps", str(product.clip_folder([[0.1] * 480])))
    daemon = jack.daemon(config=config)
    daemon.client.subscribe("/clip/start", "/clip/end")
    for line in re.findall(r"(?m)^terrasong (send .*)", page):
        done = product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", *shlex.split(line, comments=True))
        assert done.returncode == 0 and not done.stderr, line
    heard = daemon.client.collect(20, "/clip/end", count=2)
    assert [(m.args[0], m.args[3], m.args[5]) for m in heard.at("/clip/start")] == [("steps", -2, 4), ("torch", 3, 1)]
    assert len(heard.at("/clip/end")) == 2
    status = product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "status").stdout
    assert re.search(r"torch +generates fire", status) and re.search(r"steps +clips 1,", status)
