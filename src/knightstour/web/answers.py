"""Runs one job, and turns every way of ending into a reply."""

import traceback

from knightstour.api.outcomes import EXIT_FAULT, failure
from knightstour.outcome.errors import LimitError, NoTour
from knightstour.web.fields import Fields
from knightstour.web.jobs import find_job
from knightstour.web.replies import Reply, failure_reply, json_reply, refusal, undecided
from knightstour.web.views import as_control, witness


def answer(name: str, body: bytes) -> Reply:
    try:
        return json_reply(find_job(name)(Fields.parse(body)))
    except NoTour as proof:
        return json_reply(failure(proof, as_control).as_json() | witness(proof))
    except ModuleNotFoundError as missing:
        return undecided("library", f"this needs a library that cannot be loaded here ({missing.name})")
    except Exception as error:
        failed = failure(error, as_control)
        if failed.exit_code == EXIT_FAULT:
            traceback.print_exc()
            return refusal(500, "bug", failed.reason.text)
        if isinstance(error, LimitError):
            return refusal(400, "limit", failed.reason.text)
        return failure_reply(failed, 400 if failed.status == "error" else 200)
