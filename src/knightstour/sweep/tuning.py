"""The numbers that trade time against memory. None of them changes a count.

The sweep's kernels do not import this module, so a change here leaves them compiled. That is why sums.py
keeps the thresholds that are compiled in. The fitted constants of forecast.py stay with their model.
"""

# The choice of engine
SMALL_STATES = 2 * 10**6  # NumPy sweeps this many in about a second, which loading the kernels would cost.
QUICK_STATES = 10**7  # A sweep of fewer states in all is over before a better way could be found.
STATES_A_NODE = 10  # The sweep passes about this many states while the search passes one node.
CHECK_NODES = 3 * 10**7  # Some seconds. A search that is no longer checks a sweep.
CHECK_EFFORT = 100  # A sweep checks a search, unless it would take this many times as long.

# The order of the squares
LONGEST_SEARCHED_LINE = 12  # All subsets of a line are tried, so a longer line is taken in pieces.
PAIRED_STATES = 10**7  # A sweep with a wider layer is also planned in an order that folds more often,
PAIRED_COST = 1.08  # and those folds add this much to its work.
AXIS_ORDERS = 6  # All those of three axes. With more axes there are too many to try.

# Steps
# Tables for that many ends repay their making once a layer has that many states, and need that much room.
TABLES = [(16, 400_000_000, 3 * 10**9), (14, 1_500_000, 10**8), (12, 20_000, 0), (8, 0, 0)]
NEAR_THE_END = 2.1  # With fewer frontiers' worth of squares left, many patterns fail the test of supply.
FOLDED_STATES = 2000  # A smaller layer is not worth folding.
FOLD_LOOKAHEAD = 32  # Steps: far enough to see which slots stay untouched the longest.
PART_WORDS = 250_000  # A block beyond this goes through its next step in parts, which fit the cache.
JOINED_WORDS = 600_000  # Parts are joined up again, as handing a few words to each bucket is slow.
WORDS_A_PATTERN = 16  # What its arcs add to a block's weight.

# Stages and buckets
LONGEST_STAGE = 8  # Steps. Each needs a block of its own in every thread.
SIZING_LOOKAHEAD = 4  # Buckets are chosen for the largest layer within this many steps.
MOST_BUCKETS = 2048  # Each keeps a page open.
SHARED_BYTES = 1_500_000  # A smaller layer is not worth sharing out.
BUCKETS_A_THREAD = 8  # So that the threads finish at about the same time.
FAIR_BUCKETS = 64  # Working space goes with a bucket's size, so there are this many,
SMALL_BUCKET_BYTES = 4_000_000  # unless that makes them smaller than this.
ROOM_A_BUCKET = 9  # With this many times the room of a heavy bucket, a stage may be longer.
END_SHARE = 0.6  # Patterns with many ends hold most states. This share has an end in a given slot,
HEAVY_END_SHARE = 0.68  # or at worst this.

# Relays
RELAY_BYTES_A_THREAD = 500 * 10**6  # A group of a smaller layer would leave threads idle.
LONGEST_RELAY = 12  # Steps: a little more than a line of the widest board in reach.
GROUPS = 16  # They share MOST_BUCKETS, so more groups would mean larger buckets.
MOST_GROUP_SHARE = 0.6  # A relay with a heavier group saves too little.
UNFOLDED_COST = 1.5  # A layer that cannot be folded is worth that many times its size, as later ones grow.

# Memory
BASE_BYTES = 170 * 10**6  # Python, Numba and the smaller tables,
NUMBA_BYTES = 110 * 10**6  # of which this much comes with the first kernel.
SQUARE_BYTES = 3600  # For the plan and the forecast.
THREAD_BYTES = 30 * 10**6  # A thread's arrays, however small its buckets.
THREADED_BYTES = 100_000  # A smaller layer is carried in less time than a thread takes to start.
WORKING_SHARE = 1 / 5  # Of the room, kept for the buckets that the threads have in hand.
WORKING_COPIES = 3  # A bucket in hand takes that many times its stored size.
STAGE_COPIES = 6  # At worst it takes this many, with the blocks of all the steps of a stage.
STEP_BUCKETS = 256  # A heavy bucket is cut into at most this many, for each step.
RECORD_SHARE = 0.04  # One record has at most about this many ranks for each state of its layer,
RECORD_COPIES = 5  # and adding it up takes this many arrays of them.
BUCKET_SHARE = 0.01  # However large the layer, a bucket may hold this share of it.
HIGH_WATER = 0.9  # Past this share of the cap, nothing more is kept that could go.
LARGEST_PAGE = 2**18  # Bytes. A small layer in many buckets leaves most of each page empty.
PAGES_AT_ONCE = 16  # One allocation serves for this many.
WORDS_BETWEEN_ASKING = 2**16  # Asking the system for the memory in use is slower than filling a small page.
TELLING_BYTES = 30 * 10**6  # A smaller layer may lag behind its forecast, and the next ones catch up.
SLACK = 1.1  # Pages that are part filled, and the overlap of one layer with the next.

# Disk
DISK_RESERVE = 2 * 10**8  # Bytes that are left free for everything else.
READ_WORDS = 1 << 19  # At a time, so that a layer on disk is never whole in memory.
KEPT_SHARE = 0.3  # Of the free space, for kept layers. The forecast may be low, and the sweep may spill.
BENEFIT_OF_DOUBT = 1.5  # A forecast may be too high, so only a count this far beyond the disk is refused.
SPILL_MARGIN = 1.2  # It may also be too low, so checkpoints leave room for layers this much larger.
WORK_PER_SAVE = 4  # Saving checkpoints then takes at most about a fifth of the time.

# A cluster
JOB_BYTES = 30 * 10**6  # A task of that many states takes far longer than handing it out.
WORKER_BYTES = 220 * 10**6  # BASE_BYTES and Dask.
WORKER_SHARE = 0.85  # Of a worker's limit. Dask pauses one that stays above 80%, and kills one at 95%.
