"""Results as records, terminal text, SVG and HTML. Users' text always stays text."""
