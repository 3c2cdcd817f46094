"""Pure folds and measures for the writers' room."""
