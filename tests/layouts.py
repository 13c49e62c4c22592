"""Write a tour in the many ways that people and programs do. Shares no code with the readers."""

import itertools
import json

import numpy as np

HEBREW = "אבגדהוזחטיכלמנסעפצקרשת"
TITLES = [
    "Knight's tour",
    "Solution 1:",
    "Tour of the {rows}x{columns} board",
    "Case #12",
    "# homework 3, 2024",
]
FOOTERS = ["Found in 0.013 s", "Total: 1234 nodes", "Done."]
SAVINGS = [
    lambda text: text.encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: text.replace("\n", "  \r\n").encode(),
    lambda text: f"\n\n{text}\n\n\n".encode(),
    lambda text: text.rstrip("\n").encode(),
]


def framed(text, shape, rng):
    """Perhaps a title above and a line below, then as some editor saves it."""
    if rng.random() < 0.4:
        text = rng.choice(TITLES).format(rows=shape[0], columns=shape[1]) + "\n" * rng.randint(1, 2) + text
    if rng.random() < 0.2:
        text += "\n" * rng.randint(1, 2) + rng.choice(FOOTERS)
    return rng.choice(SAVINGS)(text + "\n")


def grid_text(grid, first, rng, gap=None):
    """`grid` holds steps from 1, and 0 on holes, or on unvisited squares if `gap` is their mark."""
    style = rng.choice(["spaced", "spaced", "delimited", "ruled", "markdown", "latex", "html", "code"])
    if style == "code" and grid.all():
        return _as_code(grid - 1 + first, rng)
    number = rng.choice(["{}", "{}", "{:02}", "{:03}", "{}.0"])
    hole = rng.choice(["#", "*", "X", "##", ""] if style != "latex" else ["*", ""]) if gap is None else gap
    cells = [[number.format(step - 1 + first) if step else hole for step in row] for row in grid.tolist()]
    if rng.random() < 0.3 and style in ("spaced", "delimited", "ruled", "markdown"):
        for step, forms in ((1, ["[{}]", "({})", "*{}*", "{}*", "S"]), (grid.max(), ["<{}>", "{}!"])):
            for row, column in np.argwhere(grid == step)[:1]:
                form = rng.choice(forms)
                if form != "S" or ((grid == 1).sum() == (grid == 2).sum() == 1):
                    cells[row][column] = form.format(cells[row][column])
    cells = _labelled(cells, rng)
    width = max(len(cell) for row in cells for cell in row)
    padded = [[cell.rjust(width) for cell in row] for row in cells]
    if style == "delimited":
        separator = rng.choice([",", ";", "\t", "|", ", ", " | "])
        return "\n".join(separator.join(row) for row in rng.choice([cells, padded]))
    if style == "ruled":
        bar, dash, cross = rng.choice(["|-+", "│─┼", "║═╬"])
        rule = cross + cross.join([dash * (width + 2)] * len(cells[0])) + cross
        return "\n".join([rule, *(f"{bar} {f' {bar} '.join(row)} {bar}\n{rule}" for row in padded)])
    if style == "markdown":
        lines = ["| " + " | ".join(row) + " |" for row in cells]
        return "\n".join([lines[0], "|" + rng.choice(["---|", ":-:|", " --: |"]) * len(cells[0]), *lines[1:]])
    if style == "latex":
        body = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in cells)
        return f"\\begin{{tabular}}{{|{'c|' * len(cells[0])}}}\n\\hline\n{body}\\end{{tabular}}"
    if style == "html":
        return (
            "<table>"
            + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>\n" for row in cells)
            + "</table>"
        )
    ragged = grid.all() and rng.random() < 0.3
    separator = " " * rng.randint(1, 3)
    return ("\n" * rng.choice([1, 1, 2])).join(separator.join(row) for row in (cells if ragged else padded))


def _labelled(cells, rng):
    if rng.random() < 0.6:
        return cells
    rows, columns = len(cells), len(cells[0])
    files = rng.choice(["abcdefghijkl", "ABCDEFGHIJKL", range(12), range(1, 13)])
    ranks = rng.choice([range(rows, 0, -1), range(rows), range(1, rows + 1), "ABCDEFGHIJKL"])
    left, right, top, bottom = (rng.random() < chance for chance in (0.8, 0.3, 0.7, 0.4))
    body = [[str(ranks[at])] * left + row + [str(ranks[at])] * right for at, row in enumerate(cells)]
    header = [""] * left + [str(file) for file in files[:columns]] + [""] * right
    return [header] * top + body + [header] * bottom


def _as_code(grid, rng):
    rows = grid.tolist()
    r_lines = [f"{f'[{at},]':>5}" + "".join(f"{step:6}" for step in row) for at, row in enumerate(rows, 1)]
    return rng.choice(
        [
            json.dumps(rows),
            json.dumps(rows, indent=2),
            "\n".join(map(str, rows)),
            f"board = {tuple(map(tuple, rows))}",
            str(grid),
            str(grid.astype(float)),
            repr(grid.astype(np.int16)),
            str([list(row) for row in grid]),
            "int a[9][9] = " + str(rows).replace("[", "{").replace("]", "}") + ";",
            "[" + "; ".join(" ".join(map(str, row)) for row in rows) + "]",
            "\n".join(" ".join(f"{step:.18e}" for step in row) for row in rows),
            "\n".join("".join(f"[{step:2}]" for step in row) for row in rows),
            "\n".join([" " * 5 + "".join(f"{f'[,{at + 1}]':>6}" for at in range(len(rows[0]))), *r_lines]),
        ]
    )


def list_text(path, shape, rng):
    style = rng.choice(["chess", "chess", "pairs", "pairs", "indices"])
    base = rng.randint(0, 1)
    if style == "indices":
        return rng.choice([", ", " ", " -> ", "\n"]).join(
            str(row * shape[1] + column + base) for row, column in path
        )
    if style == "chess":
        files = rng.choice(["abcdefghijkl", "ABCDEFGHIJKL", HEBREW])
        piece = rng.choice(["", "", "N", "♞"] if files != HEBREW else [""])
        names = [f"{piece}{files[column]}{shape[0] - row}" for row, column in path]
        separators = [" ", ", ", "-", " -> ", "→", "\n", "", ";", "\t"]
    else:
        form = rng.choice(["({},{})", "({}, {})", "[{}, {}]", "{{{} {}}}", "{},{}", "{} {}", "{}\t{}"])
        names = [form.format(row + base, column + base) for row, column in path]
        separators = {"{},{}": [" ", "\n", " -> ", "; "], "{} {}": ["\n"], "{}\t{}": ["\n"]}.get(
            form, [" ", ", ", "->", "\n", ""]
        )
    dress = rng.random()
    if dress < 0.15:
        return "\n".join(rng.choice(["{}. {}", "{}: {}"]).format(*pair) for pair in enumerate(names, 1))
    if dress < 0.25:
        return "\n".join(f"Step {step}: {name}" for step, name in enumerate(names, base))
    if dress < 0.4:
        return "\n".join(f"{origin} -> {goal}" for origin, goal in itertools.pairwise(names))
    return rng.choice(separators).join(names)
