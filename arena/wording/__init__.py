"""Numbers and findings in words, as the commands, the reports and the window all write them."""
