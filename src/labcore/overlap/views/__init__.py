"""Chapter 8's results as pictures and sentences."""

CHARTS = "labcore.overlap.views.charts"
"""Where the pictures are defined. Panels give this address, since a browser has no Altair."""
