"""Builds the component `terrasong` in TouchDesigner. In the Textport:

    import runpy; runpy.run_path("FOLDER/build.py")["build"]()
"""
import importlib
from pathlib import Path
from typing import Any

COLUMN_WIDTH, ROW_HEIGHT = 220, 160


def build(host: str = "127.0.0.1", port: int = 7770, stream_port: int = 7780, event_port: int = 7781,
          has_target: bool = False, parent: str = "/project1", name: str = "terrasong") -> Any:
    """`host` and `port` are the daemon's. With `has_target`, its config sends the streams."""
    td: Any = importlib.import_module("td")
    folder, home = Path(__file__).parent, td.op(parent)
    world, callbacks = ((folder / file).read_text(encoding="utf-8") for file in ("world.py", "callbacks.py"))
    if home is None:
        raise ValueError(f'there is no component {parent}; give one that exists, as in build(parent="/")')
    if home.op(name) is not None:
        raise ValueError(f'{parent} already holds "{name}"; delete it, or give another name and other ports')
    component = home.create(td.baseCOMP, name)
    component.store("has_target", has_target)

    def add(kind: Any, label: str, column: int, row: int, text: str = "", **parameters: Any) -> Any:
        made = component.create(kind, label)
        made.nodeX, made.nodeY = column * COLUMN_WIDTH, -row * ROW_HEIGHT
        if text:
            made.text = text
        for key, value in parameters.items():
            setattr(made.par, key, value)
        return made

    # Beside a local daemon, no other machine needs to reach these ports.
    local = host if host == "127.0.0.1" else ""
    streams = add(td.oscinCHOP, "streams", 0, 0, port=stream_port, localaddress=local)
    add(td.outCHOP, "out1", 1, 0).inputConnectors[0].connect(streams)
    for column, table in enumerate(("spheres", "points", "triangles", "view")):
        add(td.tableDAT, table, column, 2)
    add(td.textDAT, "world", 2, 1, world)
    add(td.textDAT, "callbacks", 1, 1, callbacks)
    add(td.oscinDAT, "events", 0, 1, port=event_port, localaddress=local, splitbundle=True, clamp=True,
        maxlines=10, callbacks="callbacks")
    add(td.oscoutDAT, "control", 0, 3, address=host, port=port)
    add(td.executeDAT, "each_frame", 3, 1, callbacks, framestart=True)
    return component
