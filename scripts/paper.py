"""Write the paper."""

from alstudy.jobs.documents import write_paper
from alstudy.jobs.workers import perform_in_script

perform_in_script(write_paper, **snakemake.params[0])
