"""The workflows of the writers' room: writing a series, and assessing a script."""
