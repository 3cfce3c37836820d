"""Users' own data files. Each format becomes columns of text, which one set of rules reads."""
