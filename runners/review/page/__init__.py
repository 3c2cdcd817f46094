"""The page's modules and styles. They are served as they are, with no build step."""
