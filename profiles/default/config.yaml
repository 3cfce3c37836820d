# Snakemake uses this profile unasked. It suits many jobs of a few milliseconds each.
cores: all
force-use-threads: true  # a rule's body hands its job to a lasting worker
scheduler: greedy
scheduler-subsample: 64
resources: [queued_runs=64]  # how many wait for a worker at once
max-jobs-per-timespan: 100000/1s

# Each job's receipt decides what is redone, and alstudy takes a lock that kill -9 cannot leave.
rerun-triggers: [mtime]
ignore-incomplete: true
nolock: true
quiet: [host]
