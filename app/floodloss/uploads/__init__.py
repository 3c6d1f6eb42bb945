"""Files that arrive over HTTP, and the jobs that load them."""
