"""The JRC's six curves for residential buildings. Looking up a name here imports no numerics."""

JRC_SOURCE = "Huizinga, de Moel and Szewczyk (2017), doi:10.2760/16510"
JRC_DEPTHS_M = (0, 0.5, 1, 1.5, 2, 3, 4, 5, 6)
JRC = {
    "jrc-europe": (0, 0.25, 0.40, 0.50, 0.60, 0.75, 0.85, 0.95, 1),
    "jrc-north-america": (0.202, 0.443, 0.583, 0.683, 0.784, 0.854, 0.924, 0.959, 1),
    "jrc-south-america": (0, 0.491, 0.711, 0.842, 0.949, 0.984, 1, 1, 1),
    "jrc-asia": (0, 0.327, 0.494, 0.617, 0.721, 0.870, 0.931, 0.984, 1),
    "jrc-africa": (0, 0.220, 0.378, 0.531, 0.636, 0.817, 0.903, 0.957, 1),
    "jrc-oceania": (0, 0.475, 0.640, 0.715, 0.788, 0.929, 0.967, 0.983, 1),
}
