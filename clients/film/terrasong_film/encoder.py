"""Has ffmpeg make the film from the frames, the song and the soundscape."""
import subprocess
from collections.abc import Iterable
from pathlib import Path

from .options import Options
from .tools import Failure, output_of, running

VIDEO = """-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709
    -c:v libx264 -crf 18""".split()
AUDIO = "-c:a aac -b:a 256k".split()


def length_s(ffprobe: str, sound: Path) -> float:
    text = output_of("ffprobe", [ffprobe, *"-v error -show_entries format=duration -of csv=p=0".split(), f"file:{sound}"],
                     sound.parent)
    try:
        return float(text)
    except ValueError:
        raise Failure("the song holds no sound; choose another file") from None


def sound_filter(start_s: float, duration_s: float) -> str:
    """Adds the main outputs to the song. The limiter acts only where the sum would clip."""
    return ("[1:a:0]aresample=48000,aformat=sample_fmts=fltp:channel_layouts=stereo[song];"
            "[2:a:0]pan=stereo|c0=c0|c1=c1[soundscape];"
            "[song][soundscape]amix=normalize=0,alimiter=level=0,asetpts=N/SR/TB,"
            f"atrim=start={start_s:f},asetpts=N/SR/TB,apad=whole_dur={duration_s:f},atrim=end={duration_s:f}[sound]")


def encode(ffmpeg: str, options: Options, frames: Iterable[bytes], duration_s: float, soundscape: Path,
           film: Path) -> None:
    words = [ffmpeg, "-nostdin", "-v", "error",
             "-f", "image2pipe", "-c:v", "png", "-framerate", str(options.fps), "-i", "pipe:0",
             "-i", f"file:{options.song}", "-i", f"file:{soundscape}",
             "-filter_complex", sound_filter(options.start_s, duration_s), "-map", "0:v", "-map", "[sound]",
             *VIDEO, *AUDIO, "-map_chapters", "-1", "-movflags", "+faststart", f"file:{film}"]
    with running("ffmpeg", words, soundscape.parent, stdin=subprocess.PIPE) as child:
        pipe = child.process.stdin
        assert pipe
        for frame in frames:
            try:
                pipe.write(frame)
                pipe.flush()
            except BrokenPipeError:
                raise child.failure() from None
        pipe.close()
        if child.process.wait() != 0:
            raise child.failure()
