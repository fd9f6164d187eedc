"""The parts of benchmarks/papers.py."""
