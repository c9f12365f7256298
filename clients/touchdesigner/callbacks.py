"""The callbacks of the OSC In DAT `events` and of the Execute DAT `each_frame`."""
import time
from typing import Any, List

STREAM_PREFIXES = ["/audio", "/input", "/beat", "/bar", "/phrase", "/layer", "/palette", "/day", "/weather", "/terrain",
                   "/camera/view", "/spawn/slot", "/bird/singing", "/mod"]


def onReceiveOSC(dat: Any, rowIndex: int, message: str, byteData: bytes, timeStamp: float, address: str,
                 args: List[Any], peer: Any) -> None:
    dat.parent().op("world").module.WORLD.take(address, args, time.monotonic())


def onFrameStart(frame: int) -> None:
    component = globals()["me"].parent()  # TouchDesigner sets `me` to the DAT that holds this text.
    module, now = component.op("world").module, time.monotonic()
    send, port = component.op("control").sendOSC, component.op("events").par.port.eval()

    def write(name: str, rows: List[List[Any]]) -> None:
        table = component.op(name)
        table.clear()
        table.appendRows(rows)

    subscriptions = {port: module.PREFIXES}
    if not component.fetch("has_target", False):
        subscriptions[component.op("streams").par.port.eval()] = STREAM_PREFIXES
    module.WORLD.stay_subscribed(send, subscriptions, now)
    module.WORLD.tend_chunks(send, port, now)
    module.WORLD.write_tables(write, now)
