"""Scoring files of any size: in chunks, resumably, here or on Ray."""
