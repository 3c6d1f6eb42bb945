"""Functions, named queries and report views."""
