"""Other tools' files, read as calls or as specs."""
