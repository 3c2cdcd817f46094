"""A benchmark in the manner of Subtitle Arena, from any folder of sources and human subtitles."""
