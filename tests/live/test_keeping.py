"""Keeping what a running daemon has: dumps, saved scenes, and reloads of included files."""
from support import music
from support.product import BUILD


def client_of(product, daemon):
    def run(*words):
        done = product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "--timeout", 20, *words)
        assert done.returncode == 0, done.stderr
        return done.stdout
    return run


def test_a_dump_gives_the_running_settings_back(product, jack):
    folder = product.clip_folder([music.tone(400, 0.1)]).rename(product.folder / "gouttes d'été #1")
    rules = "".join(f"map = /audio/level /layer{i}/opacity/of/a/long/address\n" for i in range(30))
    config = (f'[pool rain]\npath = "{folder.name}"\n[target wall]\nenabled = off\n{rules}'
              "[scene]\nfirst = calm\n[scene calm]\n/terrain/speed = 1\n")
    terrasong = client_of(product, jack.daemon(config=config, seed=None))
    for address, value in {"/terrain/speed": 41.5, "/pool/rain/gain_db": -7, "/palette/colours": "#204060 #fff"}.items():
        terrasong("set", address, value)
    terrasong("send", "/scene/save", "mine")
    dump = terrasong("dump")
    assert {"speed = 41.5", "gain_db = -7", "[scene mine]", f'path = "{folder}"'} <= set(dump.splitlines())
    assert f"world = {terrasong('get', '/seed/world')}" in dump and dump.count("/opacity/") == 30
    again = product.run(*product.daemon_words(config=dump, seed=None), "--check", "--state-dir", product.new_path())
    assert [line for line in again.stdout.splitlines() if "first =" not in line] == [line for line in dump.splitlines() if "first =" not in line]
    assert product.render(seconds=1, config=dump, only="/terrain/speed").log.column() == [41.5]


def test_saving_a_scene_reads_no_config_and_a_reload_reads_the_included(product, jack):
    included = product.text_file("[terrain]\nspeed = 3\n")
    terrasong = client_of(product, jack.daemon(config=f"include = {included.name}\n"))
    included.write_text("half an edit")
    terrasong("send", "/scene/save", "mine")
    assert terrasong("send", "/scene/list") == '/scene/saved s "mine"\n'
    included.write_text("[terrain]\nspeed = 9\n")
    terrasong("send", "/reload")
    assert terrasong("get", "/terrain/speed") == "9\n"
    terrasong("send", "/scene/load", "mine", 0)
    assert terrasong("get", "/terrain/speed") == "3\n"
    terrasong("send", "/scene/delete", "mine")
    assert "mine" not in terrasong("send", "/list")
