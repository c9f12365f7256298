"""The Pure Data abstractions, in headless Pd against a live daemon."""
import itertools
import re
import shutil

import pytest

from support import music
from support.osc import pack
from support.product import BUILD, SOURCE, unused_port, wait_for

PATCHES = SOURCE / "clients/pd"
pytestmark = pytest.mark.skipif(not shutil.which("pd"), reason="needs Pure Data")


def start_pd(product, *patches, options=()):
    opens = [word for patch in patches for word in ("-open", patch)]
    return product.start("pd", "-nogui", "-noprefs", "-nosound", "-nomidi", "-nrt", "-stderr", "-path", PATCHES,
                         *opens, *options)


def rig(product, objects):
    """Each object's outlets are printed under the labels given, and its inlet hears `to-LABEL`."""
    boxes, cords = ["table profile 32"], []
    for text, labels in objects.items():
        index = len(boxes)
        boxes.append(text)
        if text.startswith(("terrasong.set", "terrasong.scene", "array get")):
            cords.append(f"{len(boxes)} 0 {index} 0")
            boxes.append(f"r to-{labels.split()[0]}")
        for outlet, label in enumerate(labels.split()):
            cords.append(f"{index} {outlet} {len(boxes)} 0")
            boxes.append("s to-profile" if label == "written" else f"print {label}")
    lines = [f"obj 0 0 {box}" for box in boxes] + [f"connect {cord}" for cord in cords]
    return product.text_file("#N canvas 0 0 400 400 12;\n" + "".join(f"#X {line};\n" for line in lines), ".pd")


def printed(pd, label):
    return [line.split() for line in re.findall(rf"^{label}: (.*)\n", pd.output, re.M)]


def numbers(words):
    return [float(word) for word in words]


def test_every_outlet_gives_what_the_daemon_sent(product, jack):
    daemon = jack.daemon("--input", BUILD / "sounds/demo.flac", config="[target spare]\nenabled = off\n", settings={
        "/clock/source": "fixed", "/clock/bpm": 300, "/height/override": 1, "/terrain/speed": 0, "/osc/rate": 10,
        "/spawn/lifetime": 0.5, "/palette/fixed_sky": "#0080ff"})
    daemon.client.subscribe("/spawn/new", "/beat/tick", "/terrain/profile", "/audio/band")
    pd = start_pd(product, rig(product, {
        f"terrasong 127.0.0.1 {daemon.port} {unused_port()}": "all alive",
        "terrasong.beat": "bang place count bpm phase", "terrasong.features": "level energy bands kick snare hat",
        "terrasong.palette sky": "sky hex", "terrasong.palette": "main", "terrasong.terrain profile": "written height",
        "array get profile": "profile", "terrasong.spawn": "id where radius velocity seconds colour ended",
        "terrasong.set /day/hour": "hour", "terrasong.set /terrain/scatter": "scatter",
        "terrasong.set /target/spare/offset_ms": "offset"}),
        options=["-send", "to-hour 21.5; to-scatter random; to-offset 40; terrasong /bird/sing 3; terrasong /nope"])
    for label in "bang phase level energy kick snare hat main height ended alive".split():
        wait_for(lambda: printed(pd, label), label, 40)
    wait_for(lambda: printed(pd, "height")[-1] == ["1"] and printed(pd, "hex")[-1] == ["symbol", "#0080ff"], "the tweens")
    pd.stop()
    sent = daemon.client.collect(0)

    assert (printed(pd, "bpm")[-1], printed(pd, "alive")[0]) == (["300"], ["1"])
    count, place = (int(printed(pd, label)[1][0]) for label in ("count", "place"))
    assert [count, place, 300] in sent.at("/beat/tick").args
    sphere = numbers(word for label in "id where radius velocity seconds colour".split() for word in printed(pd, label)[-1])
    assert any(sphere == pytest.approx(args, rel=1e-4) for args in sent.at("/spawn/new").args)
    profile, bands = numbers(printed(pd, "profile")[-1]), numbers(printed(pd, "bands")[-1])
    assert max(profile) > 0.05 and any(profile == pytest.approx(args, abs=1e-4) for args in sent.at("/terrain/profile").args)
    frames = zip(*(sent.at("/audio/band/" + band).column() for band in "sub bass lowmid mid highmid presence air".split()))
    assert any(bands == pytest.approx(frame, abs=1e-4) for frame in frames)
    assert numbers(printed(pd, "sky")[-1]) == pytest.approx([0, 128 / 255, 1], abs=0.01)
    assert [printed(pd, label)[-1] for label in ("hour", "scatter", "offset")] == [["21.5"], ["list", "random", "0"], ["40"]]
    assert ["bird", "song", "3"] in [line[:3] for line in printed(pd, "all")]
    assert [line[0] for line in printed(pd, "terrasong")] == ["/nope"] and "error" not in pd.output


def test_scenes_birds_and_clips_come_out_as_they_were_sent(product, jack):
    pool = product.clip_folder([music.tone(300, 0.2)])
    daemon = jack.daemon(config=f"[pool chimes]\npath = {pool}\ntrigger = manual\n[bird]\nactivity = 0\n[scene]\nglide = 0.5\n"
                                "[scene calm]\n/terrain/speed = 1\n[scene wild]\n/terrain/speed = 50\n")
    daemon.client.subscribe("/bird/song", "/clip")
    pd = start_pd(product, rig(product, {
        f"terrasong 127.0.0.1 {daemon.port} {unused_port()}": "all alive", "terrasong.scene": "scene glide",
        "terrasong.bird": "species individual song perch", "terrasong.clip": "id pool file seconds place ended"}),
        options=["-send", "to-scene calm; to-scene bang"])
    wait_for(lambda: ["symbol", "wild"] in printed(pd, "scene"), "the scene after calm")
    assert printed(pd, "glide")[-1] == ["0.5"]
    daemon.client.send("/bird/sing", 3)
    daemon.client.send("/pool/chimes/play")
    wait_for(lambda: printed(pd, "ended") and printed(pd, "species"), "the clip and the song")
    sent = daemon.client.collect(0.2)

    def last(labels):
        return [word for label in labels.split() for word in printed(pd, label)[-1]]

    assert numbers(last("species individual song perch")) == pytest.approx(sent.at("/bird/song").args[-1], rel=1e-4)
    clip = sent.at("/clip/start").args[-1]
    assert last("pool file") == ["symbol", clip[0], "symbol", clip[1]] and last("ended") == last("id")
    assert numbers(last("seconds place id")) == pytest.approx(clip[2:7], rel=1e-4) and "error" not in pd.output


def test_each_structure_event_has_its_own_outlet(product):
    stand_in, port = product.endpoint(), unused_port()
    pd = start_pd(product, rig(product, {f"terrasong 127.0.0.1 {stand_in.port} {port}": "all alive",
                                         "terrasong.structure": "drop section track build intensity"}))
    stand_in.expect("/subscribe")
    sent = {"drop": (0.75, 4), "section": (0.5, 9), "track": (2,), "build": (0.25,), "intensity": (0.125,)}
    for label, args in sent.items():
        stand_in.socket.sendto(pack(f"/audio/{label}", *args), ("127.0.0.1", port))
    wait_for(lambda: printed(pd, "intensity"), "the last message")
    assert {label: printed(pd, label) for label in sent} == {label: [[str(args[0])]] for label, args in sent.items()}


def test_each_value_of_the_other_streams_has_its_own_outlet(product):
    """For each object, its messages in the order of its outlets, and the labels of their values."""
    objects = {
        "terrasong.harmony": {"/audio/key": "tonic minor sure", "/audio/chroma": "chroma " * 12, "/audio/pitch": "note clear"},
        "terrasong.spectrum": {"/audio/spectrum": "spectrum " * 32, "/audio/loudness": "lufs", "/audio/music": "music"},
        "terrasong.camera": {"/camera/view": "roll pitch fov fog"},
        "terrasong.weather": {**{f"/weather/{word}": word for word in ("rain", "wind", "cloud", "storm", "lightning")},
                              "/day/sun": "azimuth elevation", "/day/night": "night"},
        "terrasong.input drums": {"/input/drums/level": "level", "/input/drums/energy": "energy", "/input/drums/pitch": "tone tonal",
                                  **{f"/input/drums/{word}": word for word in ("kick", "snare", "hat")}},
        "terrasong.mod 2": {"/mod/2/output": "second"}, "terrasong.mod sway": {"/mod/sway/output": "sway"}}
    stand_in, port, wanted, values = product.endpoint(), unused_port(), {}, itertools.count(1)
    outlets = {text: " ".join(dict.fromkeys(" ".join(messages.values()).split())) for text, messages in objects.items()}
    pd = start_pd(product, rig(product, {f"terrasong 127.0.0.1 {stand_in.port} {port}": "all alive", **outlets}))
    stand_in.expect("/subscribe")
    stand_in.socket.sendto(pack("/input/bass/level", 0.5), ("127.0.0.1", port))
    for address, labels in (pair for messages in objects.values() for pair in messages.items()):
        assert f"`{re.sub('drums|sway|2', 'NAME', address)}`" in (SOURCE / "docs/reference.md").read_text()
        args = [next(values) for _ in labels.split()]
        for label, value in zip(labels.split(), args):
            wanted.setdefault(label, [[]])[0].append(str(value))
        counted = [0] if labels in ("kick", "snare", "hat") else []
        stand_in.socket.sendto(pack(address, *args, *counted), ("127.0.0.1", port))
    wait_for(lambda: printed(pd, "sway"), "the last message")
    assert {label: printed(pd, label) for label in wanted} == wanted and "error" not in pd.output


@pytest.mark.slow
def test_pd_finds_a_daemon_that_starts_late_and_restarts(product):
    nobody = product.endpoint()
    port = nobody.port
    pd = start_pd(product, rig(product, {f"terrasong 127.0.0.1 {port} {unused_port()}": "all alive",
                                         "terrasong.set /terrain/speed": "speed"}))
    nobody.expect("/subscribe")
    nobody.close()
    for speed in ("3", "5"):
        daemon = product.daemon(port=port, settings={"/terrain/speed": speed})
        wait_for(lambda: [speed] in printed(pd, "speed") and printed(pd, "alive")[-1:] == [["1"]], "the subscription")
        daemon.stop()
        wait_for(lambda: printed(pd, "alive")[-1] == ["0"], "Pd to miss the daemon")


def test_help_and_example_run_together_on_one_subscription(product, jack):
    daemon = jack.daemon(settings={"/clock/source": "fixed", "/clock/bpm": 300})
    abstractions = [path for path in PATCHES.glob("terrasong*.pd") if not path.stem.endswith("-help")]
    copies = []
    for path in [PATCHES / "example.pd", *(path.with_name(path.stem + "-help.pd") for path in abstractions)]:
        aimed, count = re.subn(r"(#X obj \d+ \d+ terrasong);", rf"\1 127.0.0.1 {daemon.port} {unused_port()};",
                               path.read_text())
        assert count == 1
        copies.append(product.text_file(aimed, ".pd"))
    pd = start_pd(product, *copies, rig(product, {"terrasong.spawn": "id"}), options=["-send", "pd dsp 1"])
    wait_for(lambda: len(printed(pd, "id")) > 12, "spheres")
    assert len(daemon.client.status().at("/report/client")) == 1
    assert [line for line in pd.output.splitlines()[:-1] if not line.startswith(("id: ", "verbose"))] == []
