"""Models applied to flood maps: each building's loss, totals, and expected annual damage."""
