"""One node count for each game and search, so that an unintended change of search is noticed."""
