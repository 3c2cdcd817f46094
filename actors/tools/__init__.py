"""The tools that a translator may call."""
