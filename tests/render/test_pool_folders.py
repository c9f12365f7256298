"""Folders as people keep them, the memory limit, and reloading."""
import os
import struct
import subprocess

import numpy as np
import pytest
import soundfile

from support.pools import loudest_hz, render_with_change
from support.product import RATE

QUIET = {"/bird/activity": 0, "/terrain/speed": 0}


def tone(hz, seconds, rate=RATE):
    return 0.2 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def pool(folder, name="p", **keys):
    keys = {"path": folder, "gap_min": 0, "gap_max": 0, "gain_spread_db": 0, "distance_max": 3, **keys}
    return f"[pool {name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def survey(product, folder):
    """The seconds of each file that plays, and the complaints; the folder is loaded twice."""
    made = product.render(config=pool(folder, voices=64), seconds=0.3, only="/clip/start", settings=QUIET, script=["0.1 /reload"])
    return {args[1]: args[2] for args in made.log.args}, [line for line in made.stderr.splitlines() if "reload" not in line.lower()]


def encode(product, samples, path, *options, rate=RATE):
    subprocess.run(["ffmpeg", "-v", "error", "-i", product.sound_file(samples, rate=rate), *options, path], check=True)


def refusal(product, config):
    done = product.run(*product.daemon_words(config), "--render", "--duration", 0.1)
    assert done.returncode == 1, done.stderr
    return done.stderr


def test_every_format_rate_and_name_plays(product):
    folder = product.clip_folder([])
    (folder / "Sub folder" / "deeper").mkdir(parents=True)
    files = {"LOUD.WAV": ("WAV", "PCM_U8", 8000, 1), "дождь 雨.Flac": ("FLAC", "PCM_24", 96000, 6),
             "Sub folder/a.aif": ("AIFF", "PCM_16", 22050, 2), "Sub folder/deeper/a.ogg": ("OGG", "VORBIS", 44100, 3),
             "no extension": ("CAF", "DOUBLE", 192000, 1), "misnamed.mp3": ("W64", "FLOAT", 48000, 12),
             'a "quote".opus': ("OGG", "OPUS", 48000, 2)}
    for name, (kind, encoding, rate, channels) in files.items():
        soundfile.write(folder / name, np.stack([tone(440, 0.25, rate)] * channels, 1), rate, encoding, format=kind)
    (folder / "Sub folder" / "circle").symlink_to(folder)
    (folder / "LOUD.WAV.bak").symlink_to(folder / "LOUD.WAV")
    (folder / "linked.wav").symlink_to(folder / "LOUD.WAV")
    for name in ("._LOUD.WAV", ".DS_Store", "LOUD.WAV.asd", "LOUD.WAV.reapeaks", "Thumbs.db", "cover.JPG", "README", "notes.docx"):
        (folder / name).write_bytes(b"\0\5\x16\7" * 40)
    played, complaints = survey(product, folder)
    assert played == pytest.approx(dict.fromkeys([*files, "linked.wav"], 0.25), abs=1e-4) and not complaints


def test_an_aiff_may_name_its_speakers_before_its_channels(product):
    folder = product.clip_folder([])
    soundfile.write(folder / "quad.aiff", np.stack([tone(440, 0.25)] * 4, 1), RATE, "PCM_16")
    chunks = struct.pack(">4s4I", b"CHAN", 12, 108 << 16 | 4, 0, 0) + (folder / "quad.aiff").read_bytes()[12:]
    (folder / "quad.aiff").write_bytes(struct.pack(">4sI4s", b"FORM", len(chunks) + 4, b"AIFF") + chunks)
    assert survey(product, folder) == ({"quad.aiff": 0.25}, [])


def test_a_name_need_not_be_utf8_or_short(product):
    folder = product.clip_folder([tone(440, 0.1)])
    deep = folder.joinpath(*["d" * 250] * 6)
    deep.mkdir(parents=True)
    os.link(folder / "clip00.wav", os.fsencode(folder) + b"/caf\xe9\n.wav")
    os.link(folder / "clip00.wav", deep / "a.wav")
    played, complaints = survey(product, folder)
    assert len(played) == 3 and not complaints


def test_what_cannot_be_read_is_named_once_with_its_cause(product):
    folder = product.clip_folder([tone(440, 0.1)])
    junk = np.random.default_rng(1).bytes(20000)
    soundfile.write(folder / "cut.flac", np.random.default_rng(1).uniform(-1, 1, RATE), RATE)
    contents = {"empty.wav": (b"", "empty"), "junk.mp3": (junk, "not in a known"),
                "synced.mp3": (b"\xff\xfb\x90\0" + junk, "not in a known"),
                "tagged.mp3": (b"ID3\3\0\0\0\0\0\4\0\0\0\0" + junk, "not in a known"),
                "memo.wav": (b"\0\0\0\x20ftypM4A " + junk, "damaged"), "header.wav": (b"RIFF\0\1\0\0WAVEfmt " + bytes(40), "damaged"),
                "pointer.wav": (b"version https://git-lfs.github.com/spec/v1\n", "not in a known"),
                "cut.flac": ((folder / "cut.flac").read_bytes()[:50000], "cut short")}
    for name, (content, _) in contents.items():
        (folder / name).write_bytes(content)
    soundfile.write(folder / "nothing.wav", [], RATE)
    os.mkfifo(folder / "fifo.wav")
    (folder / "dangling.wav").symlink_to(folder / "gone")
    causes = {"nothing.wav": "no samples", "fifo.wav": "a pipe", "dangling.wav": "missing file",
              **{name: cause for name, (_, cause) in contents.items()}}
    played, complaints = survey(product, folder)
    assert list(played) == ["clip00.wav"] and len(complaints) == len(causes), complaints
    for name, cause in causes.items():
        assert any(cause in line.partition(name)[2] for line in complaints), (name, complaints)


def test_a_wav_is_read_to_its_real_end(product):
    folder = product.clip_folder([tone(440, 1)])
    whole = (folder / "clip00.wav").read_bytes()
    size_at = whole.index(b"data") + 4
    (folder / "streamed.wav").write_bytes(whole[:size_at] + b"\xff" * 4 + whole[size_at + 4:])
    (folder / "cut.wav").write_bytes(whole[:-2 * RATE])
    (folder / "unfinished.wav").write_bytes(b"RIFF\x24\0\0\0" + whole[8:size_at] + bytes(4) + whole[size_at + 4:])
    assert survey(product, folder) == ({"clip00.wav": 1, "unfinished.wav": 1, "streamed.wav": 1, "cut.wav": 0.5}, [])


def test_an_mp3_is_read_to_its_real_end(product):
    folder = product.clip_folder([])
    # Its bit rate starts high and falls, so a guess from the first frame is far too short.
    encode(product, np.concatenate([np.random.default_rng(1).uniform(-0.5, 0.5, RATE // 2), np.zeros(RATE * 5 // 2)]),
           folder / "whole.mp3", "-q:a", "2", "-id3v2_version", "0")
    whole = (folder / "whole.mp3").read_bytes()
    (folder / "no header.mp3").write_bytes(whole[whole.index(b"\xff\xfb", 100):])
    (folder / "padded.mp3").write_bytes(bytes(700) + whole + b"trailing junk" * 300)
    (folder / "joined.mp3").write_bytes(whole * 2)
    (folder / "cut.mp3").write_bytes(whole[:len(whole) // 2])
    played, complaints = survey(product, folder)
    assert 0.2 < played.pop("cut.mp3") < 2 and not complaints
    assert played == pytest.approx({"whole.mp3": 3, "no header.mp3": 3, "padded.mp3": 3, "joined.mp3": 6}, rel=0.03)


def test_compressed_files_keep_their_exact_length(product):
    folder = product.clip_folder([])
    files = {"voice memo.m4a": [], "lossless.m4a": ["-c:a", "alac"], "a.mp3": [], "a.wv": [], "flac.oga": [], "a.opus": []}
    for name, options in files.items():
        encode(product, tone(440, 12011 / RATE), folder / name, *options)
    encode(product, tone(440, 0.25), folder / "bare.aac")
    encode(product, tone(440, 0.02), folder / "click.mp3")
    played, complaints = survey(product, folder)
    assert played.pop("click.mp3") == pytest.approx(0.02)
    assert 0.25 <= played.pop("bare.aac") < 0.3  # It has nowhere to state its length.
    assert played == pytest.approx(dict.fromkeys(files, 12011 / RATE), abs=1e-6) and not complaints


def heard(product, folder):
    """The first two seconds of the folder's one file, with its own stereo."""
    made = product.render(config=pool(folder, width=1, gap_min=9, gap_max=9, trigger="manual"), seconds=2.5, audio=True,
                          only="/clip/start", settings=QUIET, script=["0.1 /pool/p/play"])
    return made.audio[round(made.log.times[0] * RATE):][:2 * RATE]


@pytest.mark.parametrize("name, options", [("a.m4a", []), ("a.mp3", []), ("a.m4a", ["-c:a", "alac"]), ("a.wv", [])])
def test_a_compressed_file_gives_its_samples_on_time(product, name, options):
    sound, folder = np.stack([tone(440, 0.5), tone(997, 0.5)], 1), product.clip_folder([])
    encode(product, sound, folder / name, *options)
    clean = heard(product, product.clip_folder([sound]))
    middle = slice(RATE // 10, 4 * RATE // 10)  # A lossy file does not start at zero, and so fades in.
    assert np.std((heard(product, folder) - clean)[middle]) < 0.06 * np.std(clean[middle])


def test_every_link_of_a_chained_ogg_plays(product):
    folder, chain = product.clip_folder([]), b""
    links = [("VORBIS", 44100, [300]), ("VORBIS", 22050, [500, 700]), ("OPUS", 48000, [900]), ("VORBIS", 44100, [200, 400])]
    for encoding, rate, pitches in links:
        soundfile.write(folder / "chain.ogg", np.stack([tone(hz, 0.5, rate) for hz in pitches], 1), rate, encoding)
        chain += (folder / "chain.ogg").read_bytes()
    (folder / "chain.ogg").write_bytes(chain + chain[:100])
    assert survey(product, folder) == ({"chain.ogg": 2}, [])
    audio = heard(product, folder)
    for i, (_, _, pitches) in enumerate(links):
        found = [loudest_hz(audio[:, side:side + 1], i / 2, i / 2 + 0.5) for side in (0, 1)]
        assert found == pytest.approx([pitches[0], pitches[-1]], abs=1)


def test_files_with_odd_headers_play(product):
    folder = product.clip_folder([tone(440, 0.25)])
    chunks = {b"fmt ": struct.pack("<HHIIHH", 3, 2, RATE, RATE * 8, 8, 32), b"PEAK": struct.pack("<IIfI", 1, 0, 0.2, 9),
              b"data": np.repeat(tone(440, 0.25), 2).astype("<f4").tobytes()}
    body = b"WAVE" + b"".join(tag + struct.pack("<I", len(data)) + data for tag, data in chunks.items())
    (folder / "short peak.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    for kind in ("wav", "flac", "aiff", "ogg"):
        path = folder / f"tagged.{kind}"
        soundfile.write(path, tone(440, 0.25), RATE)
        path.write_bytes(b"ID3\3\0\0\0\0\x20\0" + bytes(4096) + path.read_bytes())
    soundfile.write(folder / "rare.paf", tone(440, 0.25), RATE)
    assert survey(product, folder) == ({path.name: 0.25 for path in folder.iterdir()}, [])


def test_damage_inside_an_mp3_is_passed_over_quietly(product):
    folder, noise = product.clip_folder([]), np.random.default_rng(1)
    for path in (folder / "a.mp3", folder / "mp3 inside.wav"):
        encode(product, noise.uniform(-0.3, 0.3, RATE), path, "-c:a", "mp3")
        whole = path.read_bytes()
        path.write_bytes(whole[:3000] + noise.bytes(500) + whole[3500:])
    played, complaints = survey(product, folder)
    assert played == pytest.approx({"a.mp3": 1, "mp3 inside.wav": 1}, abs=0.15) and not complaints


def test_a_playlist_opens_no_other_file(product):
    folder = product.clip_folder([tone(440, 0.25)])
    lists = {"concat": "ffconcat version 1.0\nfile clip00.wav\n",
             "hls": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{folder}/clip00.wav\n#EXT-X-ENDLIST\n"}
    for name, text in lists.items():
        for extension in ("m3u8", "mp3"):
            (folder / f"{name}.{extension}").write_text(text)
    played, complaints = survey(product, folder)
    assert list(played) == ["clip00.wav"] and len(complaints) == 2
    assert all(".mp3 is skipped: it is not in a known" in line for line in complaints)


def test_a_pool_with_nothing_to_play_is_an_error(product):
    empty = product.clip_folder([])
    assert "no sound file" in refusal(product, pool(empty))
    assert "nowhere" in refusal(product, pool(empty / "nowhere"))
    assert "not a folder" in refusal(product, pool(product.sound_file(tone(440, 0.1))))
    assert "path" in refusal(product, "[pool p]\nvoices = 2\n")


def test_thousands_of_files_play_and_too_many_are_refused(product):
    folder = product.clip_folder([tone(440, 0.002)])
    for i in range(2999):
        os.link(folder / "clip00.wav", folder / f"{i}.wav")
    log = product.render(config=pool(folder, voices=20), seconds=1, only="/clip/start", settings=QUIET).log
    assert len(set(log.column(1)[:2998])) == 2998
    outer = product.clip_folder([])
    for i in range(6):
        (outer / str(i)).symlink_to(folder)
    assert "more than 16384 files" in refusal(product, pool(outer))


def test_the_memory_limit_refuses_and_counts_a_shared_file_once(product):
    folder = product.clip_folder([tone(440, 4), tone(550, 4)])  # 1.5 MB
    message = refusal(product, "[clip]\nmemory_mb = 1\n" + pool(folder))
    assert "clip01.wav" in message and "1 MB" in message and "memory_mb" in message
    log = product.render(config="[clip]\nmemory_mb = 2\n" + pool(folder) + pool(folder, "q"), seconds=1,
                         script=["0.5 /reload"], only="/daemon/reloaded,/fail").log
    assert log.addresses == {"/daemon/reloaded"}


@pytest.mark.parametrize("seed, picker", enumerate(["guarded", "history", "queue"]))
def test_a_reload_takes_up_new_files_and_keeps_the_history(product, seed, picker):
    pitches = {f"clip{i:02}.wav": 200 + 40 * i for i in range(10)}
    folder = product.clip_folder(tone(hz, 0.23) for hz in pitches.values())
    pitches["added.wav"] = 900

    def change():
        (folder / "clip03.wav").unlink()
        product.sound_file(tone(900, 0.23), path=folder / "added.wav")

    log, audio = render_with_change(product, pool(folder, picker=picker), change, seed)
    starts = log.at("/clip/start", end=11.7)
    before, after = (set(starts.at("/clip/start", *span).column(1)) for span in ((0, 6), (6.1, 12)))
    assert before - after == {"clip03.wav"} and after - before == {"added.wav"}
    assert np.diff(starts.times) == pytest.approx(0.23, abs=1e-5)
    assert all(abs(loudest_hz(audio, m.time, m.time + 0.23) - pitches[m.args[1]]) <= 2 for m in starts)
    files, apart = starts.column(1), 5 if picker == "history" else 7
    assert all(len(set(files[i:i + apart])) == apart for i in range(len(files) - apart))
    assert np.abs(np.diff(audio, 2, axis=0)).max() < 0.03


def test_a_bed_goes_on_while_all_its_files_are_replaced(product):
    def hiss(seed):
        return 0.05 * np.random.default_rng(seed).standard_normal(3 * RATE)

    folder = product.clip_folder(hiss(seed) for seed in range(3))

    def change():
        for seed, path in enumerate(list(folder.iterdir())):
            path.unlink()
            product.sound_file(hiss(10 + seed), path=folder / f"new{seed}.wav")

    log, audio = render_with_change(product, pool(folder, trigger="bed"), change)
    assert all(name.startswith("new") for name in log.at("/clip/start", 6.1).column(1))
    assert np.ptp(10 * np.log10((audio[2 * RATE:] ** 2).sum(1).reshape(-1, RATE // 10).mean(1))) < 1


def test_a_removed_pool_fades_out_and_ends_its_clips(product):
    folder = product.clip_folder([tone(100, 30)])
    config = product.text_file(pool(folder, voices=2), ".conf")
    log, audio = render_with_change(product, config, lambda: config.write_text(pool(folder, "q", trigger="manual")))
    assert log.at("/clip/end").times == pytest.approx([7.05] * 2, abs=0.05)
    assert np.abs(audio[round(7.2 * RATE):]).max() == 0 and np.abs(np.diff(audio[RATE:], 2, axis=0)).max() < 0.001


def test_a_reload_that_would_pass_the_limit_changes_nothing(product):
    folder = product.clip_folder([tone(200, 7)])  # 1.3 MB, and as much again for its replacement
    log, audio = render_with_change(product, "[clip]\nmemory_mb = 2\n" + pool(folder),
                                    lambda: product.sound_file(tone(700, 7), path=folder / "clip00.wav"))
    assert "memory limit" in log.at("/fail")[0].args[1] and not log.at("/daemon/reloaded")
    assert loudest_hz(audio, 8, 9) == 200


def test_the_history_of_a_large_pool_with_odd_names_is_saved(product):
    folder = product.clip_folder([tone(440, 0.002)])
    for i in range(2500):
        os.link(folder / "clip00.wav", os.fsencode(folder) + b'/caf\xe9 "%d"\n\\.wav' % i)
    setup = {"config": pool(folder, voices=30), "only": "/clip/start", "settings": QUIET}
    whole = product.render("--state-dir", product.folder, seconds=1.5, script=["1 /state/save s big"], **setup).log
    resumed = product.render("--state-dir", product.folder, seconds=1, script=["0.5 /state/load s big"], seed=2, **setup).log
    assert whole.at("/clip/start", 1.1).args == resumed.at("/clip/start", 0.6).args != []


@pytest.mark.parametrize("keys, complaint", [("generator = rain", "both a path and a generator"), ("gains_db = clip00.wav 40", "from -60 to 24")])
def test_keys_that_cannot_hold_are_refused_at_their_line(product, keys, complaint):
    config = f"[pool p]\npath = {product.clip_folder([np.ones(100)])}\n{keys}\n"
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode and complaint in done.stderr and ".conf:" in done.stderr
