"""LaTeX, figures and HTML. They format what `analysis` found, and compute nothing."""
