"""Traces written out in other formats. See docs/convert.md."""
