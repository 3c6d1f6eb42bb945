"""Joining survey observations to buildings."""
