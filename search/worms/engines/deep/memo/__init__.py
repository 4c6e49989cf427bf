"""Running the worm through windows, with a memo, and watching it for laps."""
