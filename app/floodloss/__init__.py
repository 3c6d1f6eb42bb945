"""Flood damage models from surveys and open building footprints."""

__version__ = "0.1.0"
