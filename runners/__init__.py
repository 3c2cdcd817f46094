"""Workflows, the hosts that run the roles, settings and the command line."""
