"""From a text's tokens to what transport needs: words, masses, vectors and structure."""
