"""Tokens, vectors, attention and entailment from any Hugging Face model."""
