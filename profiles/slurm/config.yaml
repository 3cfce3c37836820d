# snakemake --workflow-profile profiles/slurm; docs/cluster.md has the rest.
executor: slurm
jobs: 100
local-cores: 2  # on the login node: downloads, folds, tests, tables and the paper
config: [job_size=cell]  # a few hundred submissions, and not one for each run
retries: 2
latency-wait: 60

# A job's input is its dataset, so `input.size_mb` is rows × features × 8 bytes.
# Memory is in MB and time in minutes; each retry doubles both.
set-resources:
  runs: &simulations
    mem_mb: int(2 ** (attempt - 1) * (1500 + min(40 * input.size_mb, 8000 + 8 * input.size_mb)))
    runtime: int(2 ** (attempt - 1) * (20 + 4 * input.size_mb))
  single_runs: *simulations
  searches: *simulations
  replays: *simulations
  figures:
    mem_mb: int(2 ** (attempt - 1) * (2000 + 10 * input.size_mb))
    runtime: int(2 ** (attempt - 1) * (15 + input.size_mb))
set-threads:
  single_runs: 1
  figures: 1

# This profile replaces the default one, and so repeats what it needs of it.
force-use-threads: true
scheduler: greedy
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
quiet: [host]
