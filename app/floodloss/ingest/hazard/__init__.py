"""Flood maps: any raster of depths or water levels, read by window."""
