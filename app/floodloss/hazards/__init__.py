"""Stored flood maps, and what they hold under footprints and at points."""
