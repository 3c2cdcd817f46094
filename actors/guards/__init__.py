"""What may never reach a file, whichever role's model wrote it."""
