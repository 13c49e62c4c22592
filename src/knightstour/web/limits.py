"""What one request to the page's server may take. The command line and the library go further."""

MAX_REQUEST_BYTES = 2_000_000
MAX_UPLOAD_SECONDS = 10.0
MAX_PAGE_CELLS = 4_096  # Squares and holes of a board that is shown whole.
MAX_WINDOW_SIDE = 256  # Rows or columns fetched at once from a huge tour.
MAX_EVENTS = 20_000  # Of one run of a classic method.
MAX_EVENT_MOVES = 500_000  # Switched on or off in all of those events.
MAX_MAGIC_TOURS = 8

MAX_SEARCH_SECONDS = 30.0
MAX_EXHIBIT_SECONDS = 15.0  # For work that shows what it has so far, and may use all the time it gets.
MAX_LOOKUP_SECONDS = 10.0
MAX_OVERRUN_SECONDS = 5.0  # A job that has not stopped itself this long after its limit is killed.
MAX_COMPILE_SECONDS = 300.0  # Compiling on first use is not charged to the search.
MAX_JOB_BYTES = 1_500_000_000

MAX_SEARCHES = 4  # At once; others wait their turn.
MAX_LOOKUPS = 2
MAX_WAITING = 64
MAX_WAIT_SECONDS = 60.0
