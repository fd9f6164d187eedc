"""Learn rules and cases from scenes, as in Wai (2011)."""
