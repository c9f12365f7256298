"""What the generators cost, beside aubiotrack."""
from bench_birds import peer_ms
from rows import Figure, Ratio
from support.product import BUILD

KINDS = ("wind", "rain", "surf", "crickets", "stream", "fire", "thunder")


def measure(product):
    times_ms = [float(word) for word in product.run(BUILD / "tests/bench/generators", check=True).stdout.split()]
    yield Figure("Each generator, in ms a second", ", ".join(f"{kind} {ms:.2f}" for kind, ms in zip(KINDS, times_ms, strict=True)))
    yield Ratio("All seven generators, in stereo", "aubiotrack", "ms a second", sum(times_ms), peer_ms(product), must=2, aim=1)
