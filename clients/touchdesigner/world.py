"""Spheres and land, kept from terrasong's messages and written to tables in TouchDesigner's axes.

The daemon's z runs ahead and TouchDesigner's camera looks down -z, so every z changes its sign.
"""
import math
from typing import Any, Callable, Dict, List, Optional, Sequence, Tuple

PREFIXES = ["/spawn/new", "/spawn/end", "/mesh/chunk", "/mesh/vertices", "/mesh/triangles", "/mesh/view",
            "/terrain/position", "/terrain/height", "/terrain/size", "/terrain/peak", "/camera/view",
            "/palette/blackout", "/done"]
RENEWAL_SECONDS = 2.0
# Writing the land takes long, so chunks that come together are written together.
LAND_SECONDS = 1.0
# A chunk that is still not whole after so long has lost a datagram.
REPAIR_SECONDS = 2.0
# The daemon's field of view is from corner to corner. A Camera COMP's is from side to side, here of a 16:9 picture.
WIDTH_PER_DIAGONAL = 16 / math.hypot(16, 9)

Row = List[Any]
Send = Callable[[str, List[Any]], Any]
Write = Callable[[str, List[Row]], None]


class Chunk:
    def __init__(self, vertex_count: int, triangle_count: int, seconds: float) -> None:
        self.counts, self.asked_seconds = (vertex_count, triangle_count), seconds
        self.vertices: Dict[int, Sequence[float]] = {}
        self.triangles: Dict[int, Sequence[float]] = {}

    def is_whole(self) -> bool:
        return (len(self.vertices), len(self.triangles)) == self.counts


class World:
    def __init__(self) -> None:
        self.spheres: Dict[int, Tuple[float, Sequence[float]]] = {}
        self.chunks: Dict[Tuple[int, int], Chunk] = {}
        self.epoch = 0
        self.values: Dict[str, Sequence[float]] = {
            "/terrain/position": [0] * 6, "/terrain/height": [0], "/terrain/size": [0], "/terrain/peak": [0],
            "/mesh/view": [0], "/camera/view": [0] * 4, "/palette/blackout": [0]}
        # The points count from this chunk, so that they stay precise however far the flight goes.
        self.origin = (0, 0)
        self.land_changed = True
        self.land_seconds = float("-inf")
        self.renewal_seconds: Optional[float] = None

    def take(self, address: str, args: Sequence[Any], seconds: float) -> None:
        if address in self.values:
            self.values[address] = args
        elif address == "/spawn/new":
            self.spheres[args[0]] = (seconds, args)
        elif address == "/spawn/end":
            self.spheres.pop(args[0], None)
        elif address == "/mesh/chunk":
            if args[0] != self.epoch:
                self.forget_land()
            self.epoch = args[0]
            self.chunks[args[1], args[2]] = Chunk(args[3], args[4], seconds)
        elif address in ("/mesh/vertices", "/mesh/triangles"):
            self.take_triples(address, args)
        elif address == "/done" and args[0] == "/subscribe":
            self.forget_land()  # A restarted daemon counts its epochs from the start again.

    def forget_land(self) -> None:
        self.chunks.clear()
        self.land_changed = True

    def take_triples(self, address: str, args: Sequence[Any]) -> None:
        epoch, column, row, first = args[:4]
        chunk = self.chunks.get((column, row))
        if chunk is None or epoch != self.epoch:
            return
        triples = chunk.vertices if address == "/mesh/vertices" else chunk.triangles
        for index, start in enumerate(range(4, len(args), 3), first):
            triples[index] = args[start:start + 3]
        self.land_changed |= chunk.is_whole()

    def stay_subscribed(self, send: Send, subscriptions: Dict[int, List[str]], seconds: float) -> None:
        if self.renewal_seconds is not None and seconds < self.renewal_seconds:
            return
        for port, prefixes in subscriptions.items():
            if self.renewal_seconds is None:  # Only a new subscription is told the present state.
                send("/unsubscribe", [port])
            send("/subscribe", [port, *prefixes])
        self.renewal_seconds = seconds + RENEWAL_SECONDS

    def tend_chunks(self, send: Send, port: int, seconds: float) -> None:
        """Drops chunks when the daemon does, and asks again for those that came in part."""
        column, row = self.values["/terrain/position"][:2]
        for key, chunk in list(self.chunks.items()):
            if max(abs(key[0] - column), abs(key[1] - row)) > self.values["/mesh/view"][0] + 1:
                del self.chunks[key]
                self.land_changed = True
            elif not chunk.is_whole() and seconds > chunk.asked_seconds + REPAIR_SECONDS:
                chunk.asked_seconds = seconds
                send("/mesh/get", [*key, port])

    def write_tables(self, write: Write, seconds: float) -> None:
        write("spheres", self.sphere_rows(seconds))
        if self.land_changed and seconds >= self.land_seconds + LAND_SECONDS:
            self.land_changed, self.land_seconds = False, seconds
            self.write_land(write)
        write("view", self.view_rows())

    def sphere_rows(self, seconds: float) -> List[Row]:
        rows: List[Row] = [["id", "tx", "ty", "tz", "radius", "seconds", "r", "g", "b"]]
        for key, (born, args) in list(self.spheres.items()):
            x, y, z, radius, vx, vy, vz, life, red, green, blue = args[1:12]
            if self.values["/palette/blackout"][0]:
                red = green = blue = 0.0
            age = seconds - born
            if age >= life:
                del self.spheres[key]
            else:
                rows.append([key, x + vx * age, y + vy * age, -(z + vz * age), radius, life - age, red, green, blue])
        return rows

    def write_land(self, write: Write) -> None:
        points: List[Row] = [["index", "P(0)", "P(1)", "P(2)"]]
        triangles: List[Row] = [["index", "vertices", "close"]]
        position = self.values["/terrain/position"]
        self.origin = (int(position[0]), int(position[1]))
        for (column, row), chunk in self.chunks.items():
            if not chunk.is_whole():
                continue
            base = len(points) - 1
            for index, (x, y, z) in sorted(chunk.vertices.items()):
                points.append([base + index, column - self.origin[0] + x, y, -(row - self.origin[1] + z)])
            for corners in chunk.triangles.values():
                triangles.append([len(triangles) - 1, " ".join(str(base + corner) for corner in corners), 1])
        write("points", points)
        write("triangles", triangles)

    def view_rows(self) -> List[Row]:
        """The scale and place of the land for a camera at the origin, and that camera's turn, lens and fog."""
        column, row, x, z, altitude, heading = self.values["/terrain/position"][:6]
        size, peak, height = (self.values["/terrain/" + name][0] for name in ("size", "peak", "height"))
        roll, pitch, diagonal_fov, fog = self.values["/camera/view"][:4]
        fov = math.degrees(2 * math.atan(math.tan(math.radians(diagonal_fov) / 2) * WIDTH_PER_DIAGONAL))
        return [["sx", "sy", "sz", "tx", "ty", "tz", "ry", "rx", "rz", "fov", "fog"],
                [size, peak * height, size, -(column - self.origin[0] + x) * size, -altitude,
                 (row - self.origin[1] + z) * size, -heading, pitch, -roll, fov, fog]]


# TouchDesigner keeps one module for each DAT, so each component has its own.
WORLD = World()
