"""The jobs of Gallery. Each gives a list of exhibits: a view with a name and a few words."""

from typing import cast

import knightstour as kt
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_EXHIBIT_SECONDS, MAX_MAGIC_TOURS
from knightstour.web.views import Json, view


def historic_job(_fields: Fields) -> Json:
    exhibits = []
    for entry in kt.gallery():
        # What the name adds to the author tells one author's tours apart.
        extra = [word for word in entry.name.split("_") if word not in entry.author.lower() and len(word) > 1]
        aside = f"{' '.join(extra)} · {entry.date}" if extra else entry.date
        words = {"name": entry.name, "title": entry.author, "aside": aside, "text": entry.note}
        words |= {"source": f"Source: {entry.source}", "verse": entry.verse or ""}
        verdict = cast(kt.Verdict, kt.verify(entry.tour))  # It shows any magic sums.
        exhibits.append(words | view(verdict.figure()))
    return {"status": "found", "exhibits": exhibits}


def magic_job(fields: Fields) -> Json:
    request = fields.request()
    tours = kt.magic(
        request.board, closed=request.closed, limit=MAX_MAGIC_TOURS, time_limit=MAX_EXHIBIT_SECONDS
    )
    return _magic_exhibits(tours)


def catalogue_job(_fields: Fields) -> Json:
    return _magic_exhibits(kt.MagicTours(tuple(entry.tour for entry in kt.gallery(catalogue=True)), True, ""))


def _magic_exhibits(tours: kt.MagicTours) -> Json:
    exhibits = []
    for number, figure in enumerate(map(tours.figure, range(len(tours))), 1):
        words = {"name": str(number), "title": f"Magic tour {number}", "text": figure.caption}
        exhibits.append(words | {"aside": "closed" if figure.closed else "open"} | view(figure))
    return {"status": "found", "exhibits": exhibits}


def uncrossed_job(fields: Fields) -> Json:
    request = fields.request()
    found = kt.uncrossed(request.board, closed=request.closed, time_limit=MAX_EXHIBIT_SECONDS)
    figure = found.figure()
    words = {"name": "", "title": figure.caption, "text": f"{figure.title}. {found.note.capitalize()}"}
    return {"status": "found", "exhibits": [words | view(figure)]}
