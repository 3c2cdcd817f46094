"""A Ray cluster on one machine, for trying out `--ray ADDRESS`."""
