"""What a clone has learned, as a person reads it."""
