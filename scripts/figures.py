"""Draw a study's figures."""

from functools import partial

from alstudy.jobs.figures import write_figures
from alstudy.jobs.workers import perform_in_script

perform_in_script(partial(write_figures, cores=snakemake.threads), **snakemake.params[0])
