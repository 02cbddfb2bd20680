"""Telling a caller how much of a long read is done."""

from collections.abc import Callable, Iterable, Iterator

# Takes the share done, from 0 to 1. It may raise, which cancels the work.
Progress = Callable[[float], None]

REPORTS = 50  # about the most from one loop, since the caller may write each to a database


def unwatched(_share: float) -> None:
    """The callback of a caller who is not watching."""


def stage(progress: Progress, start: float, stop: float) -> Progress:
    """The callback for a part of the work."""
    return lambda share: progress(min(start + share * (stop - start), stop))


def reported[T](items: Iterable[T], count: int, progress: Progress) -> Iterator[T]:
    """The items, of which there are about `count`, with reports as they are dealt with."""
    every = count // REPORTS + 1
    for done, item in enumerate(items, 1):
        yield item
        if done % every == 0 and done < count:
            progress(done / count)
    progress(1.0)
