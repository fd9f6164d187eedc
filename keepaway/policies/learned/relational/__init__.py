"""The representations of Young and Hawes (2013, 2015), and their recovery of a command's arguments."""
