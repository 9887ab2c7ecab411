"""Files that users hand in and get back: keys, values and test vectors."""
