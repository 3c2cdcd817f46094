"""The dictionary: its entries, their index, and the search in it."""
