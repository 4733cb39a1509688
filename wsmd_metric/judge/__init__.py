"""Verdicts on answers: passes, fails or unsure, with the reasons."""
