"""Learning a policy: what to learn from, the trials, and the commands."""
