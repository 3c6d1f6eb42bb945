"""Models: trained, stored, applied and recalibrated."""
