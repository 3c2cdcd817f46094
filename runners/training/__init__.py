"""Teaching a model of one's own when to look a word up: GRPO, as NeoAMT does it."""
