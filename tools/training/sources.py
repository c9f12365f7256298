"""The Debian packages that the network learns from, and the licence of what is taken from each."""
import shutil
import subprocess
import zlib
from pathlib import Path

# These are downloaded and unpacked, not installed.
MUSIC = {
    "a7xpg-data": "BSD-2-clause",
    "adonthell-data": "GPL-2+",
    "amoebax-data": "Free-Art-1.2",
    "ardentryst": "CC-BY-SA-3.0",
    "asc-music": "GPL-2+",
    "berusky2-data": "GPL-2+",
    "colobot-common-sounds": "GPL-3+",
    "drascula-music": "Drascula",
    "enigma-data": "GPL-2",
    "extremetuxracer-data": "GPL-2+",
    "fillets-ng-data": "GPL-2",
    "flare-game": "CC-BY-SA-3.0+",
    "freecol": "CC-BY-4.0, GPL-2+",
    "freedroidrpg-data": "GPL-2+",
    "fretsonfire-songs-muldjord": "CC-BY-SA-3.0",
    "fretsonfire-songs-sectoid": "MIT",
    "frozen-bubble-data": "GPL-2",
    "gigalomania-data": "CC-BY-3.0",
    "gunroar-data": "BSD-2-clause",
    "hedgewars-data": "GPL-2",
    "hex-a-hop-data": "CC-BY-SA-3.0",
    "hyperrogue-music": "CC-BY-SA-3.0",
    "lincity-ng-data": "GPL-2+",
    "lordsawar-data": "GPL-3+",
    "marsshooter-data": "CC-BY-SA-3.0",
    "megaglest-data": "CC-BY-SA-3.0",
    "miceamaze": "CC-BY-3.0",
    "mu-cade-data": "BSD-2-clause",
    "naev-data": "CC-BY-3.0, CC-BY-SA-3.0, GPL-2+, GPL-3, public domain",
    "neverball-common": "GPL-2+",
    "nexuiz-music": "GPL-2+",
    "noiz2sa-data": "BSD-2-clause",
    "openclonk-data": "CC-BY-3.0, CC0",
    "parsec47-data": "BSD-2-clause",
    "planetblupi-music-ogg": "GPL-3+",
    "plee-the-bear-data": "CC-BY-SA-3.0",
    "powermanga-data": "GPL-3+",
    "pushover-data": "GPL-3+",
    "rrootage-data": "BSD-2-clause",
    "scorched3d-data": "GPL-2+",
    "singularity-music": "CC-BY-SA-3.0",
    "starfighter-data": "GPL-2+",
    "supertux-data": "GPL-2+",
    "supertuxkart-data": "CC-BY-3.0, CC-BY-SA-3.0, CC-BY-SA-4.0, CC0, GPL-2, GPL-2+, public domain",
    "titanion-data": "BSD-2-clause",
    "torus-trooper-data": "BSD-2-clause",
    "tumiki-fighters-data": "BSD-2-clause",
    "ufoai-music": "GPL-2, GPL-2+, CC-BY-3.0, CC-BY-SA-3.0, public domain",
    "unknown-horizons": "CC-BY-SA-3.0",
    "warmux-data": "GPL-2+",
    "warzone2100-music": "GPL-2+",
    "wesnoth-1.16-music": "GPL-2+",
    "widelands-data": "GPL-2+, CC-BY-SA-3.0",
    "wizznic-data": "GPL-3",
    "xmoto-data": "GPL-2+",
    "zaz-data": "CC-BY-SA-3.0",
}
SCORES = {"openttd-openmsx": "GPL-2", "planetblupi-music-midi": "GPL-3+", "simutrans-data": "Artistic-1.0"}
TALK = {"fillets-ng-data-cs": "GPL-2", "fillets-ng-data-nl": "GPL-2"}
# These must be installed.
INSTRUMENTS = {
    "avldrums.lv2-soundfont": "CC-BY-SA-3.0",
    "espeak-ng": "GPL-3+",
    "fluid-soundfont-gm": "MIT",
    "hydrogen-drumkits": "GPL-2, GPL-2+, CC0, CC-BY-3.0, CC-BY-SA-3.0",
    "mma": "GPL-2+",
    "musescore-general-soundfont-small": "MIT",
    "sonic-pi-samples": "CC0",
    "timgm6mb-soundfont": "GPL-2",
}
SHARE = Path("/usr/share")
LEAST_TRACK_BYTES = 600_000
NO_MUSIC_FOLDERS = ("sounds", "speech", "sfx", "soundfx", "effects", "weather", "video")
HELD_OUT_ONE_IN = 8


def unpacked(package: str, cache: Path) -> Path:
    folder = cache / "packages" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=cache, check=True)
        archive, partial = next(cache.glob(f"{package}_*.deb")), cache / "partial"
        subprocess.run(["dpkg-deb", "-x", archive, partial], check=True)
        for packed in list(partial.rglob("*music.pk3")):
            shutil.unpack_archive(packed, packed.with_suffix(""), "zip")
        partial.rename(folder)
        archive.unlink()
    return folder


def files(packages: dict[str, str], cache: Path, *suffixes: str) -> list[Path]:
    return sorted(path for package in packages for path in unpacked(package, cache).rglob("*")
                  if path.suffix in suffixes and not path.is_symlink())


def recordings(packages: dict[str, str], cache: Path) -> list[Path]:
    return files(packages, cache, ".ogg", ".opus", ".mp3")


def tracks(cache: Path) -> list[Path]:
    """Some games have the same track."""
    found = {path.stat().st_size: path for path in recordings(MUSIC, cache)
             if path.stat().st_size > LEAST_TRACK_BYTES and path.parent.name.lower() not in NO_MUSIC_FOLDERS}
    return list(found.values())


def is_held_out(name: str, one_in: int = HELD_OUT_ONE_IN) -> bool:
    return zlib.crc32(name.encode()) % one_in == 0
