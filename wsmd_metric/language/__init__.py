"""What is known of each language: its words, their frequencies and their stems."""
