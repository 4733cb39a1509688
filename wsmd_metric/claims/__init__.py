"""A text's claims, their context, and the classifier's verdict on them."""
