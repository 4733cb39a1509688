"""The `strict` preset: the default, and an entailment check that can only take away."""
