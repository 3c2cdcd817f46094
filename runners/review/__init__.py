"""The review page: its server, what it shows, and its export."""
