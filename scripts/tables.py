"""Write a study's LaTeX tables."""

from alstudy.jobs.tables import write_tables
from alstudy.jobs.workers import perform_in_script

perform_in_script(write_tables, **snakemake.params[0])
