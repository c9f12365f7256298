"""What tools/train runs. It is no part of the build."""
import os

# The matrices are so small that threads only get in each other's way.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
