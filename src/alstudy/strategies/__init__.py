"""Strategies, one file each, written against the same `View` as a user's own."""
