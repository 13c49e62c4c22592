"""Finding one tour. The modules take a question each, from `auto` on, and the packages are the engines."""
