"""The Debian package, built from the tarball and run with no checkout in sight. It takes minutes, so
only `tests/run package` and CI run it."""
import os
import subprocess

import pytest

from support.namespace import in_own_mounts
from support.product import BUILD, SOURCE, wait_for


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """What the package installs."""
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["make", "-s", "-C", BUILD, "distdir", f"distdir={folder}/source"], check=True)
    subprocess.run(["dpkg-buildpackage", "--build=binary", "--no-sign", "--no-pre-clean"], cwd=folder / "source", check=True,
                   env={**os.environ, "DEB_BUILD_OPTIONS": "noautodbgsym", "DEB_CFLAGS_APPEND": "-g0"})
    package, = folder.glob("terrasong_*.deb")
    subprocess.run(["dpkg-deb", "--raw-extract", package, folder / "tree"], check=True)
    return folder / "tree"


def as_installed(tree):
    """The package is laid over /usr and /etc, and the checkout hidden, for one process."""
    laid = [f"mount -t overlay overlay -o lowerdir={tree}/{top}:/{top} /{top}" for top in ("usr", "etc")]
    return in_own_mounts(" && ".join([*laid, f"mount -t tmpfs tmpfs {SOURCE}"]))


def test_it_holds_every_part(tree):
    for pattern in ("usr/bin/terrasongd", "usr/bin/terrasong", "usr/bin/terrasong-web", "usr/lib/systemd/user/terrasong.service",
                    "usr/lib/systemd/user/terrasong-web.service", "**/systemd/system/terrasong@.service", "usr/share/terrasong/demo.flac",
                    "usr/share/man/man8/terrasongd.8*", "usr/share/man/man1/terrasong.1*", "usr/share/man/man1/terrasong-web.1*",
                    "usr/bin/terrasong-film", "usr/share/man/man1/terrasong-film.1*",
                    "usr/share/man/man5/terrasong.conf.5*", "usr/share/man/man7/terrasong-osc.7*",
                    "usr/share/terrasong/examples/terrasong.conf", "usr/share/bash-completion/completions/terrasong"):
        assert list(tree.glob(pattern)), pattern
    assert "/etc/terrasong/terrasong.conf" in (tree / "DEBIAN/conffiles").read_text()
    assert "libaubio" in (tree / "DEBIAN/control").read_text()


def test_installed_it_does_the_main_job(tree, product, jack):
    target = product.endpoint()
    jack.start()
    daemon = product.start(*as_installed(tree), "/usr/bin/terrasongd", "--input",
                           "/usr/share/terrasong/demo.flac", "--target", f"127.0.0.1:{target.port}", cwd="/")
    heard = target.collect(60, "/beat/tick", 8)
    assert {"/beat/tick", "/clip/start", "/spawn/new", "/terrain/height", "/palette/sky"} <= heard.addresses, daemon.output
    assert heard.at("/pool/wind/generator").args == [["wind", 1]]
    assert len(list(tree.glob("usr/share/terrasong/pools/wind/*.flac"))) == 6
    wait_for(lambda: "system:playback_1" in jack.ports("--connections", "terrasong:out_1"), "the sound card")


def test_installed_it_makes_a_film(tree, product):
    film = product.new_path(".mp4")
    done = product.run(*as_installed(tree), "/usr/bin/terrasong-film", "--size=64x36",
                       "--duration=0.1", "--quality=low", "--set=/mesh/view=1", "/usr/share/terrasong/demo.flac", film, cwd="/")
    assert done.returncode == 0 and film.stat().st_size > 1000, done.stderr
