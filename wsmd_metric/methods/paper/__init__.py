"""WSMD as published. `docs/paper.md` has the definitions."""
