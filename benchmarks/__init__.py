"""Measurements. Each speed is a ratio of two things timed in the same run, on one thread."""

import os

for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
