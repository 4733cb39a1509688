"""From a preset's name and some options to the method of one product."""
