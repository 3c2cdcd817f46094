"""Building, searching and measuring the dictionary."""
