"""Traces in, policies out."""
