"""More than 2^32 frames in one run of the installed config, which is over 24 hours: `make soak`."""
import re
import struct
import time

import numpy as np

from support import music
from support.osc import read_log
from support.product import BUILD, RATE

WRAP_SECONDS = 2 ** 32 / RATE
SONG_SECONDS, DAY_SECONDS = 60, 1440


def write_sparse_rf64(path, seconds, song, starts):
    """Silence takes no room on disk."""
    size = round(seconds * RATE) * 2
    with path.open("wb") as out:
        out.write(b"RF64\xff\xff\xff\xffWAVEds64" + struct.pack("<IQQQI", 28, size + 72, size, size // 2, 0))
        out.write(b"fmt " + struct.pack("<IHHIIHH", 16, 1, 1, RATE, RATE * 2, 2, 16) + b"data\xff\xff\xff\xff")
        data = out.tell()
        for start in starts:
            out.seek(data + round(start * RATE) * 2)
            out.write((song * 30000).astype("<i2").tobytes())
        out.truncate(data + size)


def test_memory_is_flat_and_all_goes_on_to_the_end(product):
    song, beats = music.groove(126, SONG_SECONDS)
    # The counter of frames passes 2^32 in silence, which is when aubio's own would stop its onsets.
    starts = [*range(0, int(WRAP_SECONDS) - 600, 1800), int(WRAP_SECONDS) + 60, int(WRAP_SECONDS) + DAY_SECONDS]
    day, log, sink = product.new_path(".rf64"), product.new_path(".log"), product.new_path(".w64")
    write_sparse_rf64(day, starts[-1] + SONG_SECONDS, song / np.abs(song).max(), starts)
    sink.symlink_to("/dev/null")
    folder = product.clip_folder(music.faded(music.tone(400 + 50 * i, 0.3)) for i in range(9))
    config = (BUILD / "config/terrasong.conf").read_text() + f"[pool free]\npath = {folder}\n[pool beats]\npath = {folder}\ntrigger = beat\n"
    render = product.start(*product.daemon_words(config), "--render", "--input", day, "--out", sink, "--log", log,
                           "--filter", "/beat/tick,/audio/onset,/clip/start,/bird/song,/spawn/new")
    megabytes = []
    while render.poll() is None:
        megabytes += [int(size) / 1024 for size in re.findall(r"RssAnon:\s+(\d+)", open(f"/proc/{render.pid}/status").read())]
        time.sleep(0.5)
    assert render.returncode == 0, render.output
    early, most = megabytes[len(megabytes) // 10], max(megabytes)
    heard = read_log(log.read_text())
    first, last = ({address: len(heard.at(address, start + 10, start + SONG_SECONDS)) for address in sorted(heard.addresses - {"/bird/song"})}
                   for start in (starts[1], starts[-1]))
    # Birds and generators go by the hour and the weather, so a whole day of them is counted.
    for counts, start in ((first, 0), (last, WRAP_SECONDS)):
        counts["/bird/song"] = len(heard.at("/bird/song", start, start + DAY_SECONDS))
        counts["wind"] = heard.at("/clip/start", start, start + DAY_SECONDS).column().count("wind")
    error = np.abs(np.array(heard.at("/beat/tick", starts[-1] + 15).times)[:, None] - starts[-1] - beats).min(1).max()
    print(f"\n{heard.times[-1] * RATE:.0f} frames; memory {early:.1f} MB after a tenth, at most {most:.1f} MB\n"
          f"second song: {first}\nlast song: {last}; its beats within {error * 1000:.1f} ms")
    assert most < early + 1 and len(last) == 6 and error < 0.005
    assert all(last[address] >= 0.5 * first[address] > 0 for address in first)
