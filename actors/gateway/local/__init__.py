"""Models that run in this process, on CTranslate2: fetched once, and converted without torch."""
