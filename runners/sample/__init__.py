"""The Night Ferry: a three-episode sample series, written for subtroupe by a model."""
