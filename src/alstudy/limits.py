"""Sizes past which a study is refused at once, rather than failing hours later."""

ROWS = 2_000_000
FEATURES = 20_000  # after categorical columns are expanded
VALUES = 500_000_000  # rows × features: 4 GB
CLASSES = 1_000
JOBS = 200_000
CLUSTER_JOBS = 5_000
CURVE_POINTS = 100_000_000  # lines of one study's curves.parquet
