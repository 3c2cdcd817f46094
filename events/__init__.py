"""The typed events, and the append-only DuckDB log that holds them."""
