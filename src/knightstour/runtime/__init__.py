"""What the engines run on: kernels and their compiler, the clock, and the machine's limits."""

import time

LOADED_AT = time.time()  # A source file that changed after this may not be the code that is running.
