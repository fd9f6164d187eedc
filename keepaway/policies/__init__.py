"""What chooses actions: the benchmark's scripted keepers and takers."""
