"""How options are declared and checked, and the signature that names them."""
