"""Check the explanations of 100 puzzles of each grade: PYTHONPATH=tests python -m benchmarks.explanations"""

import statistics

import knightstour as kt
from knightstour.puzzles.values import DIFFICULTIES

# The board, the number of puzzles, and their rules.
SETS = [
    ("6x6", 40, {}),
    ("8x8", 20, {}),
    ("5x5", 10, {"ends": False}),
    ("6x6", 10, {"closed": True}),
    ("6x6", 10, {"piece": "king"}),
    ("7x7", 10, {"piece": "wazir"}),
]


def main() -> None:
    from soundness import check_puzzle  # The tests' own reader, which fails at the first unsound step.

    for difficulty in DIFFICULTIES:
        puzzles = [
            puzzle
            for board, count, rules in SETS
            for puzzle in kt.make_puzzles(board, count, difficulty, seed="explanations", **rules)
        ]
        words, longest = [], []
        for puzzle in puzzles:
            deductions = kt.grade_puzzle(puzzle).as_json()["deductions"]
            if check_puzzle(puzzle, deductions) != puzzle.board.size:
                raise SystemExit(f"the explanation of this puzzle stops short: {puzzle.clues}")
            words += [len(told["text"].split()) for one in deductions for told in (*one["findings"], one)]
            longest.append(max(len(one["findings"]) for one in deductions))
        print(
            f"{difficulty}: {len(puzzles)} puzzles, {len(words):,} sound steps of at most {max(words)} words "
            f"(median {statistics.median(words):.0f}); a puzzle's longest argument has a median of "
            f"{statistics.median(longest):.0f} findings, and at most {max(longest)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
