"""Where games and bots meet: the window, tournaments, benchmarks and protocols."""
