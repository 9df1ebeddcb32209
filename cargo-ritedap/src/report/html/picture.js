// Adds to the picture of the chosen scenario.
