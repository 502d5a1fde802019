"""Go, on boards from 2x2 to 13x13: area scoring, positional superko and no suicide."""
