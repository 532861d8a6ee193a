"""Person names: their keys, their sound, and the user's list of them."""
