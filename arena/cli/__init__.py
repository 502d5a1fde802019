"""The `arena` command. Each module here imports only typer until one of its commands runs."""
