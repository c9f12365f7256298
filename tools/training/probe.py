"""Builds and calls probe.c."""
import ctypes
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .sound import RATE, Array

ROOT = Path(__file__).resolve().parents[2]
HOP_FRAMES, HOPS_PER_FRAME, REPORT_COLUMNS = 120, 4, 7
FRAMES_PER_SECOND, SLICES_PER_SECOND = 50, 100
PERIODS_S = np.arange(27, 115) / SLICES_PER_SECOND  # as in periods.h


@dataclass
class Heard:
    frames: Array
    frame_times: Array
    beats: Array
    places: Array  # from 0
    meters: Array
    drums: list[Array]
    music: Array  # for each hop


class Probe:
    def __init__(self, build: Path, library: Path, with_network: bool) -> None:
        sources = [path for path in sorted((ROOT / "daemon/analysis").glob("*.c"))
                   if with_network or path.name != "network.c"]
        sources += [ROOT / "daemon/base/polarity.c", Path(__file__).with_suffix(".c")]
        # Lazy binding lets what is never called, such as saving a state, stay unlinked.
        subprocess.run(["cc", "-std=c11", "-O2", "-ftree-vectorize", "-ffp-contract=off", "-fno-math-errno",
                        "-fno-trapping-math", "-shared", "-fPIC", "-fno-semantic-interposition", "-D_GNU_SOURCE",
                        *([] if with_network else ["-DWITHOUT_NETWORK"]), "-include", build / "config.h",
                        "-I", ROOT / "daemon", *sources, "-o", library, "-Wl,-z,lazy,--wrap=network_step",
                        "-laubio", "-lfftw3f", "-lm"], check=True)
        self.load(library)

    def load(self, library: Path) -> None:
        libc = ctypes.CDLL(None)
        libc.dlopen.restype = ctypes.c_void_p
        lazy = 1
        self.library = ctypes.CDLL(str(library), handle=libc.dlopen(bytes(library), lazy))
        self.library.probe_listen.restype = self.library.probe_activities.restype = self.library.probe_tempo_rows.restype = ctypes.c_bool

    def listen(self, sound: Array) -> Heard:
        sound, hops = np.ascontiguousarray(sound, np.float32), len(sound) // HOP_FRAMES
        reports = np.zeros((hops, REPORT_COLUMNS), np.float32)
        frames = np.empty((hops // HOPS_PER_FRAME + 1, self.library.probe_inputs()), np.float32)
        if not self.library.probe_listen(sound.ctypes, hops, reports.ctypes, frames.ctypes):
            raise MemoryError
        has_frame, place, meter, *drums, music = reports.T
        times = np.arange(1, hops + 1) * HOP_FRAMES / RATE
        return Heard(frames[:int(has_frame.sum())], times[has_frame > 0], times[place > 0],
                     place[place > 0].astype(int) - 1, meter[place > 0].astype(int),
                     [times[drum > 0] for drum in drums], music)

    def activities(self, frames: Array) -> Array:
        """Of all the network's members, after each frame."""
        frames = np.ascontiguousarray(frames, np.float32)
        rows = np.empty((len(frames), self.library.network_activity_count()), np.float32)
        if not self.library.probe_activities(frames.ctypes, len(frames), rows.ctypes):
            raise MemoryError
        return rows

    def tempo_rows(self, frames: Array, period_s: float, times: Array) -> Array:
        """What the tempo network is shown of each period at those times, which must be in order."""
        frames, ends = np.ascontiguousarray(frames, np.float32), (times * FRAMES_PER_SECOND).astype(np.intc)
        rows = np.empty((len(ends), len(PERIODS_S), self.library.probe_tempo_inputs()), np.float32)
        if not self.library.probe_tempo_rows(frames.ctypes, ctypes.c_float(period_s * SLICES_PER_SECOND), ends.ctypes, len(ends), rows.ctypes):
            raise MemoryError
        return rows
