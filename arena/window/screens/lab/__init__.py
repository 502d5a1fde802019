"""The search lab, in which a recorded search is stepped through. Start with `screen`."""
