"""Damage surveys: from a file as people keep it to observations."""
