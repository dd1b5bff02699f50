"""A package, so that its files can share a fixture that ends with the last of them."""
