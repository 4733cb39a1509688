"""Joins the encoder, sentences and transport. `wsmd_metric.scorer` is its public face."""
