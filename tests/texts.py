"""Text as it is pasted: never taken for the name of a file."""

import knightstour as kt


def verify_text(text, **keywords):
    return kt.verify(f"{text}\n", **keywords)


def board_from_text(text, **keywords):
    return kt.read_board(f"{text}\n", **keywords)
