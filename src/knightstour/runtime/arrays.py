"""Short names for the array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]  # Any integer width: each use picks the narrowest that fits.
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
