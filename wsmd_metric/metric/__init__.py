"""The `evaluate` metric. `wsmd.py` is the script that `evaluate.load` reads."""
