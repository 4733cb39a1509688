"""Statistics on scores: agreement with labels, and comparisons between systems."""
