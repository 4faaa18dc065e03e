"""A playtest's report, as data, as a page and as charts."""
