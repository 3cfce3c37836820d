"""Tables in, tables out. Nothing here reads a result file or formats one."""
