"""The model simulator and the benchmarks. Not installed with the package."""
