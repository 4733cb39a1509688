"""From texts to words: their sentences, tokens, vectors, masses and attention."""
