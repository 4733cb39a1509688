"""Runs a method over many rows. `wsmd_metric.scorer` is its public face."""
