"""What every method needs to score many rows: batches, a cache, reviews and results."""
