"""What the bars show for a document: its beliefs, or the reason why there are none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bn_core.analysis import watched_beliefs
from bn_core.decisions import Plan
from bn_core.distributions import Array
from bn_core.document import Document, finding_text
from bn_core.errors import Error, ImpossibleEvidence, ModelError, TooLarge
from bn_core.partial import clash, known_beliefs
from bn_core.time import Course
from bn_core.wording import listing


@dataclass(frozen=True, eq=False)
class Answer:
    arrays: Mapping[str, Array] = field(default_factory=dict)  # lacks the nodes whose beliefs are unknown
    log_evidence: float | None = None
    clash: Document | None = None
    refusal: str = ""
    errors: Mapping[str, Array] = field(default_factory=dict)  # the standard errors of beliefs that are only estimates
    utilities: Mapping[str, Array] = field(default_factory=dict)
    working: Plan | Course | None = None
    obstacle: str = ""  # why a diagram or a dynamic network has no answer


def answer(document: Document, watched: Sequence[str] = ()) -> Answer:
    """Return every belief or, if that is too large a job, those of the `watched` nodes if they are not."""
    try:
        beliefs = known_beliefs(document)
    except ImpossibleEvidence:
        return Answer(clash=clash(document))
    except (ModelError, TooLarge) as error:
        if not document.network.is_plain:
            return Answer(obstacle=str(error))
        arrays: dict[str, Array] = {}
        for name in watched:
            try:
                arrays |= watched_beliefs(document.network, name, document.evidence, document.do).arrays
            except ImpossibleEvidence:
                return Answer(clash=document)
            except Error:
                continue
        return Answer(arrays, refusal=str(error))
    return Answer(beliefs.arrays, beliefs.log_evidence, utilities=beliefs.utilities, working=beliefs.working)


def settings(document: Document) -> list[tuple[str, str, str]]:
    """Return each intervention and finding as its node, its kind ("do" or "see") and its text."""
    done = [(name, "do", f"do({finding_text(name, state)})") for name, state in document.do.items()]
    return done + [
        (name, "see", finding_text(name, finding, document.network.locate(name)[0].states))
        for name, finding in document.evidence.items()
    ]


def setting_texts(document: Document) -> list[str]:
    return [text for _, _, text in settings(document)]


def clash_text(clash: Document) -> str:
    texts = setting_texts(clash)
    if len(texts) == 1:
        return f"{texts[0]} is impossible in this model."
    return f"{listing(texts, 20)} clash: together they are impossible."
