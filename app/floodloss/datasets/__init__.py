"""Datasets: query results, frozen as training data."""
