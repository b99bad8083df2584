"""The nouns of opcheck, and their spellings."""
