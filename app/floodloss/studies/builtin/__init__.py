"""The two papers' studies."""

from importlib.resources import files

BUILT_IN = {name: files(__name__) / f"{name}.toml" for name in ("footprints", "events")}
