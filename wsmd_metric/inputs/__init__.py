"""What callers pass in, checked once and joined into rows."""
