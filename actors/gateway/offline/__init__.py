"""The embedded engine: a translation model on CTranslate2, and the checks in code."""
