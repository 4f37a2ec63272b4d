"""Making all the files of the static site."""

import warnings
from collections.abc import Callable, Collection

from joblib import Parallel, delayed

from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.tour import ENTRIES
from pfnviz.reports.site import assets, boards, contents, page
from pfnviz.reports.site.contents import Chapter

_DRAWING_SECONDS = 0.5  # roughly, for one address whose results are there
_SHARE_OF_CHOOSING = 0.15  # of the whole time, roughly


def files(
    pages: Collection[str] = ENTRIES, workers: int = 1, report: Callable[[float], None] = lambda _: None
) -> dict[str, str | bytes]:
    """Return the content of each file that these `pages` need, by its name, and `report` the finished share."""
    made = assets.files()
    with warnings.catch_warnings(), Parallel(workers, return_as="generator_unordered", batch_size=1) as parallel:
        # joblib replaces a worker whose memory has grown, as it does with torch. No work is lost by that.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        chapters: dict[str, Chapter] = {}
        for chapter in parallel(delayed(contents.chapter)(name) for name in pages):
            chapters[chapter.page] = chapter
            report(_SHARE_OF_CHOOSING * len(chapters) / len(pages))

        seconds = {
            address: work + _DRAWING_SECONDS
            for chapter in chapters.values()
            for address, work in chapter.seconds.items()
            if address.page in pages
        }
        slowest_first = sorted(seconds, key=lambda address: -seconds[address])
        exported = frozenset(seconds)
        finished = 0.0
        for address, text in parallel(delayed(_draw)(each, chapters[each.page], exported) for each in slowest_first):
            made[contents.file_name(address)] = text
            finished += seconds[address] / sum(seconds.values())
            report(min(1.0, _SHARE_OF_CHOOSING + (1 - _SHARE_OF_CHOOSING) * finished))
    if any(lesson_of(name).board for name in pages):
        made.update(boards.files())
    return made


def _draw(address: Address, chapter: Chapter, exported: frozenset[Address]) -> tuple[Address, str]:
    return address, page.to_html(address, chapter, exported)
