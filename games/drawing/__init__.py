"""Pictures of positions, as text and as SVG, for terminals, notebooks and reports."""
