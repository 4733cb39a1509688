"""From a preset and its options to a method, and from rows to their scores."""
