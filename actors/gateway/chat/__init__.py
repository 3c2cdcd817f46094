"""The engine for chat models, and a backend for each provider."""
