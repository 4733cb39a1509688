"""What the three methods share: their interface, their results, and the comparing of pairs."""
