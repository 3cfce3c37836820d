"""Write the HTML report."""

from alstudy.jobs.documents import write_report
from alstudy.jobs.workers import perform_in_script

perform_in_script(write_report, **snakemake.params[0])
