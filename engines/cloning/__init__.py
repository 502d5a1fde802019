"""Models of which move a person chooses. `engines/learning/cloning.py` fits them to records."""
