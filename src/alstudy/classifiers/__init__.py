"""Incremental classifiers, one file each. `interface.py` says what they have in common."""
