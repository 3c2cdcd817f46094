"""One prompt for each task of the room, after the one that they share."""
