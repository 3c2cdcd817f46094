"""Measures of a translated file, and the statistics that compare two."""
