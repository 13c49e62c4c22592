"""A reader who takes nothing on trust, and shares no code with the explainer.

It has the moves and the clues, and it learns only what each sentence claims. A claim must follow from the
reasons that the sentence gives, each reason from the sentences before it, and the squares of the reasons must
be among those that the JSON marks. For boards with names such as c3, and moves that go both ways.
"""

import copy
import itertools
import re

import brute

MOST_WORDS = 70


def check_puzzle(puzzle, deductions):
    """Gives how many squares are filled in the end."""
    board = puzzle.board

    def name(square):
        return f"{chr(ord('a') + square[1])}{board.shape[0] - square[0]}"

    graph = brute.moves(board.shape, puzzle.piece.name, board.topology)
    moves = {name(square): [*map(name, others)] for square, others in graph.items()}
    clues = {step: name(square) for step, square in puzzle.clues.items()}
    return len(check_explanation(moves, clues, puzzle.closed, deductions, name))


def check_explanation(moves, clues, closed, deductions, name):
    """`moves` and `clues` use names, `deductions` is JSON, and `name` names its squares. Gives all placed."""
    reader = Reader(moves, closed)
    for step, square in clues.items():
        reader.place(step, square)
    outside = None
    for deduction in deductions:
        for told in [*deduction["findings"], deduction | {"squares": [deduction["square"]]}]:
            text = told["text"]
            about, evidence = ({name(square) for square in told[key]} for key in ("squares", "evidence"))
            assert len(text.split()) <= MOST_WORDS and evidence, text
            assert names(text) <= about | evidence or text.startswith("That is impossible"), text
            if match := re.fullmatch(r"No rule goes further, so try (\d+) on (\w+)\.", text):
                assert outside is None
                outside, tried, reader = reader, (int(match[1]), match[2]), copy.deepcopy(reader)
                reader.place(*tried)
            elif match := re.match(r"That is impossible, so (\d+) is not on (\w+)\.", text):
                assert reader.is_contradicted and tried == (int(match[1]), match[2]), text
                reader, outside = outside, None
                reader.places[tried[0]].discard(tried[1])
            else:
                reader.read(text, about, evidence)
            assert told.get("supposed", False) == (outside is not None), text
        assert reader.placed[deduction["step"]] == name(deduction["square"]) and outside is None
    return reader.placed


def names(text):
    return set(re.findall(r"\b[a-z]\d+\b", text))


def numbers(text):
    runs = re.findall(r"(\d+)(?: to (\d+))?", text)
    return {number for low, high in runs for number in range(int(low), int(high or low) + 1)}


def is_cut_short(text):
    return text.endswith(" more") or text.startswith("any of")


class Reader:
    def __init__(self, moves, closed):
        self.moves, self.closed, self.steps = moves, closed, range(1, len(moves) + 1)
        self.ends = set() if closed else {1, len(moves)}
        self.places = {step: set(moves) for step in self.steps}
        self.left = {square: set(others) for square, others in moves.items()}
        self.joined = {square: set() for square in moves}
        self.placed, self.is_contradicted = {}, False

    def beside(self, *steps):
        near = {step + way for step in steps for way in (-1, 1)}
        return {(step - 1) % len(self.steps) + 1 for step in near} if self.closed else near & {*self.steps}

    def holds(self, square):
        return {step for step in self.steps if square in self.places[step]}

    def keep(self, square, steps):
        for step in self.holds(square) - steps:
            self.places[step].remove(square)

    def join(self, square, others):
        for other in others:
            self.joined[square].add(other)
            self.joined[other].add(square)

    def cut(self, square, others):
        for other in set(others):
            self.left[square].discard(other)
            self.left[other].discard(square)

    def place(self, step, square):
        """What goes without saying: a number is joined to the two beside it, and to no other."""
        self.placed[step] = square
        self.keep(square, {step})
        self.places[step] = {square}
        self.join(square, [self.placed[near] for near in self.beside(step) if near in self.placed])
        self.cut(square, [other for far, other in self.placed.items() if far not in self.beside(step)])
        for passed in self.placed.keys() & {step, *self.beside(step)}:
            if self.beside(passed) <= self.placed.keys():
                used = {self.placed[near] for near in self.beside(passed)}
                self.cut(self.placed[passed], self.left[self.placed[passed]] - used)

    def read(self, text, about, evidence):
        for square, step in re.findall(r"\b([a-z]\d+) \((\d+)\)", text):
            assert self.placed.get(int(step)) == square, text
        self.about, self.evidence = about, evidence
        bare = re.sub(r"(?<=\d) \(\d+\)", "", text)
        for verify, pattern in SENTENCES.items():
            if match := re.fullmatch(pattern + r"\.", bare):
                assert verify(self, *match.groups()), text
                return
        raise AssertionError(f"no known argument: {text}")

    def conclude(self, step, claim, possible):
        """The step can be on the possible squares at most."""
        claimed = self.about if is_cut_short(claim) else names(claim)
        follows = possible <= claimed and claimed == self.about
        self.places[step] &= claimed
        self.is_contradicted |= not claimed
        if claim.startswith("goes on"):
            self.place(step, *claimed)
        return follows

    def origins(self, step, where):
        """The places given for the steps beside this one."""
        for near, listed in re.findall(r"(\d+) \(on ([^)]*)\)", where):
            given = self.evidence & self.places[int(near)] if is_cut_short(listed) else names(listed)
            assert int(near) in self.beside(step) and self.places[int(near)] <= given, where
            yield given

    def by_moves(self, step, claim, where, excepted):
        step, possible = int(step), self.moves.keys() - self.placed.values()
        sides = list(self.origins(step, where))
        possible = {square for square in possible if all(side & {*self.moves[square]} for side in sides)}
        for square in possible & (self.evidence if is_cut_short(excepted or "") else names(excepted or "")):
            if square not in self.places[step] or not all(side & self.left[square] for side in sides):
                possible.remove(square)
        return self.conclude(step, claim, possible)

    def by_moves_left(self, step, claim, others, where):
        step = int(step)
        sides, others = (
            list(self.origins(step, where)),
            self.evidence if is_cut_short(others) else names(others),
        )
        lost = {square for square in others if not all(side & self.left[square] for side in sides)}
        return self.conclude(step, claim, self.places[step] - lost)

    def by_elimination(self, step, claim):
        return self.conclude(int(step), claim, self.places[int(step)])

    def placed_by_join(self, step, square, partners, other, fate):
        possible = set.intersection(*(self.beside(*self.holds(one)) for one in names(partners)))
        excused = numbers(other or "")
        is_excused = (
            excused <= self.placed.keys() if fate == "is already placed" else not excused & self.holds(square)
        )
        follows = names(partners) <= self.joined[square] and is_excused and possible - excused <= {int(step)}
        self.place(int(step), square)
        return follows

    def not_by_moves(self, step, squares, where):
        sides = list(self.origins(int(step), where))
        self.places[int(step)] -= self.about
        return names(squares) <= self.about and not any(
            all(side & self.left[square] for side in sides) for square in self.about
        )

    def last_number(self, step, square, left, held, excepted):
        left = self.evidence if is_cut_short(left) else names(left)
        known = {number for other in left for number in self.holds(other)}
        held = known if is_cut_short(held) else numbers(held)
        possible = {one for one in self.steps if one not in self.placed and self.beside(one) <= held}
        possible -= ({*self.steps} if is_cut_short(excepted or "") else numbers(excepted or "")) - self.holds(
            square
        )
        follows = self.left[square] <= left and known <= held and possible <= numbers(step or "")
        if step:
            self.place(int(step), square)
        self.is_contradicted |= not step
        return follows

    def not_along_join(self, square, steps, other, lacking):
        follows = other in self.joined[square] and self.beside(*numbers(steps)) <= numbers(lacking)
        self.keep(square, {*self.steps} - numbers(steps))
        return follows and not numbers(lacking) & self.holds(other)

    def along_join(self, square, other, holding, steps):
        held = numbers(holding) if holding and not is_cut_short(holding) else self.holds(other)
        claimed = self.beside(*held) if is_cut_short(steps) else numbers(steps)
        follows = other in self.joined[square] and self.holds(other) <= held and self.beside(*held) <= claimed
        self.keep(square, claimed)
        return follows

    def few_moves(self, square, left, lost, consequence):
        left, lost, may_end = names(left), names(lost or ""), bool(self.holds(square) & self.ends)
        if {*self.moves[square]} != left | lost or lost & self.left[square]:
            return False
        needed = 2 if "two moves" in consequence else 1
        if needed == 2 and may_end:
            return False
        if consequence.startswith("But it needs"):
            self.is_contradicted = True
            return len(left) < needed
        if consequence.startswith("So it is an end"):
            self.keep(square, numbers(consequence))
            return len(left) == 1 and numbers(consequence) == self.ends
        self.join(square, left)
        return len(left) == needed

    def many_joins(self, square, as_end, partners, others):
        most, partners = 1 if as_end else 2, names(partners)
        self.cut(square, names(others or ""))
        self.is_contradicted |= not others
        is_true = partners <= self.joined[square] and (not as_end or self.holds(square) <= self.ends)
        return is_true and len(partners) >= most + (not others) and not partners & names(others or "")

    def torn(self, square, others):
        self.is_contradicted = True
        return names(others) <= self.joined[square] - self.left[square]

    def unused(self, square, other, holding, lacking):
        held = numbers(holding) if holding and not is_cut_short(holding) else self.holds(square)
        lacking = self.beside(*held) if is_cut_short(lacking) else numbers(lacking)
        self.cut(square, [other])
        return (
            self.holds(square) <= held and self.beside(*held) <= lacking and not lacking & self.holds(other)
        )

    def loop(self, listed, shape):
        chain = re.findall(r"[a-z]\d+", listed)
        while ahead := self.joined[chain[-1]] & self.evidence - {*chain}:  # A long list is cut short.
            chain.append(ahead.pop())
        in_a_row = all(other in self.joined[one] for one, other in itertools.pairwise(chain))
        if shape == "loop":
            self.is_contradicted, in_a_row = True, in_a_row and chain[0] in self.joined[chain[-1]]
        self.cut(chain[0], chain[-1:])
        return (
            in_a_row
            and len({*chain}) == len(chain) > 2
            and not (self.closed and len(chain) == len(self.steps))
        )

    def in_and_out(self, square, step, options, partners):
        sides = {int(near): names(listed) for listed, near in re.findall(r"(.*?) can be (\d+)", options)}
        partners = names(partners or "")
        is_true = all(self.places[near] & self.left[square] <= given for near, given in sides.items())
        ways = [way for way in itertools.product(*sides.values()) if len({*way}) == len(way)]
        self.places[int(step)].discard(square)
        is_true = is_true and sides.keys() == self.beside(int(step)) and partners <= self.joined[square]
        return is_true and not any(partners <= {*way} for way in ways)


CLAIM = r"(\d+) (goes on \w+|can only be on [^:]+|has no place left): "
SENTENCES = {
    Reader.by_moves: (
        CLAIM + r"no (?:other )?empty square is a move from (.*?)(?:, apart from (.*), ruled"
        r" out above)?"
    ),
    Reader.by_moves_left: CLAIM + r"from its other places \(([^)]*)\) the moves left do not reach (.*)",
    Reader.by_elimination: CLAIM + r"each of its other places \(.*\) has been filled or ruled out",
    Reader.placed_by_join: (
        r"(\d+) goes on (\w+): it is joined to ([^,]*)(?:, and ([\d or]+) (is already"
        r" placed|has been ruled out there))?"
    ),
    Reader.not_by_moves: r"(\d+) cannot be on (.*): the moves left from there do not reach (.*)",
    Reader.last_number: (
        r"(?:(\d+) goes on|No number is left for) (\w+): it can move only to (.*), which can hold only (.*)"
        r"\. No (?:other )?missing number has its neighbours among those(?:, apart from (.*), ruled out .*)?"
    ),
    Reader.not_along_join: r"(\w+) cannot be (.*): it is joined to (\w+), which cannot be (.*)",
    Reader.along_join: r"(\w+) is joined to (\w+)(?:, which can only be (.*))?, so it can only be (.*)",
    Reader.few_moves: r"(\w+) can move (only to .*?|nowhere)(?:, as it cannot be joined to (.*))?\. (.*)",
    Reader.many_joins: (
        r"(\w+)( is an end, and)? is joined to (.*), (?:so it cannot also be joined to"
        r" (.*)|which is too many)"
    ),
    Reader.torn: r"(\w+) must be joined to (.*), but has no such move left",
    Reader.unused: r"(\w+) is not joined to (\w+): (?:\w+ can only be (.*), and )?\w+ cannot be (.*)",
    Reader.loop: r"(.*) are joined in a (row|loop), .* too soon",
    Reader.in_and_out: (
        r"(\w+) cannot be (\d+): of the squares that it can move to, ([^.]*)(?:\. But it is"
        r" joined to (.*)|\. One square .*)?"
    ),
}
