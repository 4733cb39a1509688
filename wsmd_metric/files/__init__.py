"""Reading files as people save them, and writing rows with their scores."""
