"""Checks one submission, and grades a class: scores, flags for the teacher, and a page for each."""
