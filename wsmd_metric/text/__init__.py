"""Normal forms, sentences, words, their frequencies and their syntax. No model, no transport."""
