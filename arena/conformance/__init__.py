"""The conformance test: the laws that every game must keep, tried on its random games."""
