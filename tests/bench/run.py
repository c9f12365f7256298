"""Runs the benchmarks: every bench_*.py here, or those named, as in `make bench BENCH_ARGS=mixer`.

Each has `measure(product)`, which yields a Ratio or a Figure for each row.
What the programs printed is shown only if a benchmark fails.
"""
import contextlib
import importlib
import io
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parent)]


def main(names):
    product_class = importlib.import_module("support.product").Product
    known = sorted(path.stem[len("bench_"):] for path in HERE.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    for name in names or known:
        rows, programs_output = sys.stdout, io.StringIO()
        try:
            with (contextlib.redirect_stdout(programs_output), tempfile.TemporaryDirectory() as folder,
                  product_class(Path(folder)) as product):
                for row in importlib.import_module(f"bench_{name}").measure(product):
                    print(row, file=rows, flush=True)
        except Exception:
            print(programs_output.getvalue())
            raise


if __name__ == "__main__":
    main(sys.argv[1:])
