"""Figures, as Plotly's JSON. Each stands alone, with its title, caveats and source."""
