"""Studies: experiments on a dataset, described in TOML and run as jobs."""
