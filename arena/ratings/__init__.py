"""Statistics, as pure functions of results. scipy loads only when one of them needs it."""
