"""Subtitle files, cues, sentences, scenes, locale norms and line breaking."""
