"""A mirror symmetry of the loops, which lets the sweep keep one state for each mirror pair.

Where the swept squares are their own mirror image, a state and its image can be finished in equally many
ways. So the sweep may *fold* there: it replaces one of the two by the other, and the total stays the same.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from knightstour.reduce.loops import Loops
from knightstour.runtime.arrays import Ints


def find_mirror(loops: Loops, order: Sequence[int], prefixes: Sequence[int] = ()) -> list[int] | None:
    """The image of each vertex, under the reflection that allows the most folds.

    The squares' places only suggest reflections. Each is checked against the edges.
    """
    best, most_folds = None, 1  # Any symmetry allows one, after the last square.
    for image in _reflections(loops):
        folds = symmetric_steps(image.tolist(), order)
        if len(folds) > most_folds and folds.issuperset(prefixes) and _is_mirror(loops, image):
            best, most_folds = image.tolist(), len(folds)
    return best


def symmetric_steps(image: Sequence[int], order: Sequence[int]) -> set[int]:
    """The numbers of first squares that the mirror maps to themselves."""
    latest_image = np.maximum.accumulate(np.argsort(order)[np.array(image)[list(order)]])
    return set((np.flatnonzero(latest_image == np.arange(len(order))) + 1).tolist())


def _reflections(loops: Loops) -> Iterator[Ints]:
    places, hubs = loops.places, np.arange(len(loops.places), loops.size)
    for axis in range(places.shape[2]):
        reflected = places.copy()
        reflected[..., axis] = places[..., axis].min() + places[..., axis].max() - places[..., axis]
        image = np.empty(len(places), np.int64)
        image[_in_reading_order(reflected)] = _in_reading_order(places)
        yield np.concatenate([image, hubs])
        yield np.concatenate([image, hubs[::-1]])


def _in_reading_order(places: Ints) -> Ints:
    """The squares, by the first of their places."""
    squares, images, axes = places.shape
    position = np.argsort(np.lexsort(places.reshape(-1, axes).T))
    return np.argsort(position.reshape(squares, images).min(axis=1))


def _is_mirror(loops: Loops, image: Ints) -> bool:
    def listed(ends: Ints) -> Ints:
        return np.sort((ends.min(axis=1) * loops.size + ends.max(axis=1)) * 2 + loops.edges[:, 2])

    same = np.arange(loops.size)
    tied = list(loops.tied or ())
    return (
        np.array_equal(image[image], same)
        and not np.array_equal(image, same)
        and sorted(image[tied].tolist()) == sorted(tied)
        and np.array_equal(listed(image[loops.edges[:, :2]]), listed(loops.edges[:, :2]))
    )
