"""What any program needs: safe writing, batching, warnings and progress."""
