"""The `grounding` preset: does a source support an answer? `docs/method.md` defines it."""
