"""A stand-in for model providers. It shows cost, time and fault handling, and never quality."""
