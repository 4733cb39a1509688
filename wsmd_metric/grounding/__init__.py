"""The `grounding` preset: does a source support an answer? `docs/grounding.md` defines it."""
