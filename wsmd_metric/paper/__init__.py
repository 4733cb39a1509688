"""WSMD as published. `docs/published-method.md` has the definitions."""
