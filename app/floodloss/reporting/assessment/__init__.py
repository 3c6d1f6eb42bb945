"""An assessment's results: as figures and sentences, and as a page."""
