"""WSMD as published. `docs/method.md` has the definitions."""
