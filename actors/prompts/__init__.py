"""The roles' prompts, as Markdown. Every role is given house.md first."""
