"""The TouchDesigner scripts, on a live daemon's messages and a stand-in for TouchDesigner's API."""
import re
import runpy
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest

from support.product import SOURCE, wait_for

FOLDER = SOURCE / "clients/touchdesigner"
# The published parameters that the builder may set. As in TouchDesigner, any other is an error.
NETWORK = ["active", "protocol", "port", "localaddress"]
OSC_DAT = NETWORK + ["address", "addscope", "splitbundle", "splitmessage", "callbacks", "clamp", "maxlines"]
KINDS = {"baseCOMP": [], "outCHOP": [], "tableDAT": [], "textDAT": [], "executeDAT": ["active", "framestart"],
         "oscinCHOP": NETWORK + ["netaddress", "oscaddressscope"], "oscinDAT": OSC_DAT, "oscoutDAT": OSC_DAT}


class Parameters:
    def __init__(self, names):
        vars(self).update(dict.fromkeys(names))

    def __setattr__(self, name, value):
        getattr(self, name)
        vars(self)[name] = SimpleNamespace(eval=lambda: value)


class Operator:
    def __init__(self, kind, owner=None):
        self.owner, self.par = owner, Parameters(KINDS[kind])
        self.children, self.storage, self.rows, self.inputs, self.loaded = {}, {}, [], [], None
        self.inputConnectors = [SimpleNamespace(connect=self.inputs.append)]
        self.op, self.store, self.fetch = self.children.get, self.storage.__setitem__, self.storage.get
        self.clear, self.appendRows = self.rows.clear, self.rows.extend

    def create(self, kind, name):
        return self.children.setdefault(name, Operator(kind, self))

    def parent(self):
        return self.owner

    @property
    def module(self):
        if not self.loaded:
            self.loaded = ModuleType("dat")
            self.loaded.me = self
            exec(self.text, vars(self.loaded))
        return self.loaded


@pytest.fixture
def build(monkeypatch):
    monkeypatch.setitem(sys.modules, "td", SimpleNamespace(op={"/project1": Operator("baseCOMP")}.get,
                                                           **{kind: kind for kind in KINDS}))
    return runpy.run_path(str(FOLDER / "build.py"))["build"]


class Running:
    """A built component, with real sockets behind its OSC operators."""

    def __init__(self, product, daemon, build, streams=None):
        self.streams, self.events, control = streams or product.endpoint(), product.endpoint(), product.endpoint()
        self.component = build(port=daemon.port, stream_port=self.streams.port, event_port=self.events.port,
                               has_target=bool(streams))
        out = self.component.op("control")
        control.daemon = (out.par.address.eval(), out.par.port.eval())
        out.sendOSC = lambda address, values: control.send(address, *values)
        self.loses = lambda message: False

    def table(self, name):
        """Runs a frame, and gives the table's rows below its heads."""
        events, each_frame = self.component.op("events"), self.component.op("each_frame")
        callbacks = self.component.op(events.par.callbacks.eval()).module
        for message in self.events.collect(0.02):
            if not self.loses(message):
                callbacks.onReceiveOSC(events, 0, "", b"", 0.0, message.address, message.args, None)
        assert each_frame.par.framestart.eval()
        each_frame.module.onFrameStart(1)
        return self.component.op(name).rows[1:]

    def await_chunks(self, count):
        def whole():
            points = self.table("points")
            centres = [np.mean([points[int(corner)][1:] for corner in row[1].split()], axis=0)
                       for row in self.component.op("triangles").rows[1::20]]
            return len({(np.floor(x), np.floor(z)) for x, _, z in centres}) == count and list(points)

        return np.array(wait_for(whole, f"{count} chunks"))[:, 1:]


STILL = {"/terrain/speed": 0, "/mesh/view": 1, "/terrain/points": 64, "/height/override": 1, "/osc/rate": 10}


def test_builder_lays_out_a_component_and_overwrites_nothing(build):
    component = build(host="192.0.2.7")
    assert component.op("out1").inputs == [component.op("streams")]
    assert (component.op("control").par.address.eval(), component.op("events").par.localaddress.eval()) == ("192.0.2.7", "")
    assert len({(child.nodeX, child.nodeY) for child in component.children.values()}) == len(component.children)
    with pytest.raises(ValueError, match="already holds"):
        build()
    with pytest.raises(ValueError, match="no component /elsewhere"):
        build(parent="/elsewhere")


def test_spheres_move_as_the_daemon_has_them(product, jack, build):
    daemon = jack.daemon(settings={**STILL, "/spawn/lifetime": 60, "/spawn/speed_min": 0.2, "/spawn/speed_max": 0.2})
    daemon.client.send("/spawn/burst", 3)
    running = Running(product, daemon, build)
    first = np.array(wait_for(lambda: len(rows := running.table("spheres")) == 3 and rows, "spheres"))
    running.streams.expect("/spawn/slot/id", 5)
    running.streams.flush()
    slots, later = running.streams.collect(20, "/spawn/slot/z", 3), np.array(running.table("spheres"))
    ids, *axes = (slots.at("/spawn/slot/" + name)[-1].args for name in ("id", "x", "y", "z"))
    for before, row in zip(first, later):
        assert row[1:4] * [1, 1, -1] == pytest.approx([axis[ids.index(row[0])] for axis in axes], abs=0.3)
        assert np.linalg.norm(row[1:4] - before[1:4]) == pytest.approx(0.2 * (before[5] - row[5]), rel=1e-3)
    assert later[:, 6:].any()
    daemon.client.send("/palette/blackout", 1)
    wait_for(lambda: [row[6:] for row in running.table("spheres")] == [[0, 0, 0]] * 3, "black spheres")
    daemon.client.send("/spawn/clear")
    wait_for(lambda: not running.table("spheres"), "an empty table")


@pytest.mark.slow
def test_land_is_whole_despite_a_loss_and_follows_the_seed(product, jack, build):
    daemon = jack.daemon(settings=STILL)
    running, lost = Running(product, daemon, build), []
    running.loses = lambda message: message.address == "/mesh/vertices" and not lost and not lost.append(message)
    points = running.await_chunks(9)
    corners = points[[[int(corner) for corner in row[1].split()] for row in running.table("triangles")]]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2
    assert lost and areas.min() > 0 and areas.sum() == pytest.approx(9, abs=1e-3)

    view = wait_for(lambda: (rows := running.table("view"))[0][1] == 180 and rows[0], "the full height")
    x, y, z = corners[0].mean(axis=0) * view[:3] + view[3:6]
    assert daemon.client.ask("/terrain/ground", "/terrain/get_ground", float(x), float(-z))[1] == pytest.approx(y, abs=0.5)

    daemon.client.send("/seed/terrain", 99)
    wait_for(lambda: (rows := running.table("points")) and rows[0][1:] != list(points[0]), "new land")
    assert not np.array_equal(running.await_chunks(9), points)


def test_the_ready_target_names_each_channel(product, jack, build):
    streams = product.endpoint()
    daemon = jack.daemon(config=FOLDER / "target.conf", settings={"/target/touchdesigner/port": streams.port})
    running = Running(product, daemon, build, streams)
    wait_for(lambda: running.table("view")[0][0] == 200, "the subscription")
    assert streams.expect("/palette/sky/r") and streams.expect("/terrain/position/heading")
    assert sorted(daemon.client.status().at("/report/client").column()) == ["", "touchdesigner"]


@pytest.mark.parametrize("has_target", [False, True])
def test_every_stream_reaches_the_chop(product, jack, build, has_target):
    reference = (SOURCE / "docs/reference.md").read_text().split("## Streams")[1].split("## Events")[0]
    wanted = set(re.findall(r"^\| `(/[^`]+)`", reference.replace("NAME", "extra"), re.M))
    assert {"/audio/key", "/input/extra/level", "/mod/extra/output", "/weather/rain", "/day/sun"} < wanted
    config, streams = "[input extra]\n[mod extra]\nfrom = sine\nto = /camera/roll\n", None
    if has_target:
        streams = product.endpoint()
        config += (FOLDER / "target.conf").read_text().replace("7780", str(streams.port))
    daemon = jack.daemon(config=config, settings=STILL)
    running = Running(product, daemon, build, streams)
    running.table("view")
    heard = running.streams.collect(20, "/audio/level", 5).addresses
    assert wanted - heard - {address.rsplit("/", 1)[0] for address in heard} == set()


def test_the_view_follows_the_camera(product, jack, build):
    running = Running(product, jack.daemon(settings={**STILL, "/camera/roll": 10, "/camera/pitch": 20, "/camera/fov": 90}), build)
    row = wait_for(lambda: (rows := running.table("view"))[0][-1] and rows[0], "the camera")
    view = dict(zip(running.component.op("view").rows[0], row))
    assert [view[key] for key in ("rx", "rz", "fov", "fog")] == pytest.approx([20, -10, 82.15, 200], abs=0.01)
