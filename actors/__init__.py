"""The roles, their prompts, and the two actors that serve them: the gateway and the log writer."""
