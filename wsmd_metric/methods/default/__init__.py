"""The default method, on padded tensors. `docs/method.md` defines it."""
