"""What the optimizer goes by, what it may change, and the gate that its proposals must pass."""
