"""The gateway to the models: the only code that imports an SDK or loads a model."""
