"""The decision on one data set. The page, the terminal and a notebook all lead with it."""

from dataclasses import astuple, dataclass, replace

from samefold.config import Config, DatasetSpec
from samefold.datasets.summary import COPIES, FOLLOW_UP, ROW_NUMBERS, SUBJECTS, WEIGHTS, Summary
from samefold.drawing.blocks import Fact
from samefold.drawing.numbers import capitalised, score, span
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.differences import holm
from samefold.evaluation.inference.headline import headline, tie_sentence
from samefold.evaluation.inference.verdict import Standing, Verdict, both_ways
from samefold.evaluation.results import DatasetResult, Retrial, titles_of
from samefold.messages import counted, listing, quoted
from samefold.report.centres import centres_sentence
from samefold.report.external import cohort_sentences
from samefold.report.weighing import weighing_lines

BEATS, TIES, TRAILS, BEHIND = "Beats", "Ties with", "Loses to", "Worse than the best"
MOST_RIVALS = 5
NEW_ROWS = "on new rows"
PRECAUTIONS = {
    SUBJECTS: "Subjects",
    COPIES: "Copies",
    FOLLOW_UP: "Left out",
    ROW_NUMBERS: "Left out",
    WEIGHTS: "Left out",
}


@dataclass(frozen=True)
class Answer:
    dataset: str
    choice: str
    """The headline's opening, "Use ...:". Empty where no model is recommended."""
    reason: str
    expected: Fact | None
    rivals: dict[str, list[str]]
    """The other models' titles, by how the recommended one stands to them."""
    tie: str
    tested: str
    external: list[str]
    """The final model's score on each cohort."""
    retrials: list[Fact]
    """The final model's scores where the folds flatter it."""
    without_leaks: Fact | None
    precautions: list[tuple[str, str]]
    """What the scores stand for, and what samefold did unasked, each after its heading."""

    @property
    def headline(self) -> str:
        return f"{self.choice}{self.reason}"

    @property
    def facts(self) -> list[Fact]:
        return [fact for fact in (self.expected, *self.retrials, self.without_leaks) if fact]

    def named_rivals(self, most: int = MOST_RIVALS) -> dict[str, str]:
        """One more name takes no more room than "and 1 more"."""
        return {
            how: listing(titles, most + (len(titles) == most + 1))
            for how, titles in self.rivals.items()
        }

    def sentences(self) -> list[str]:
        """What follows the headline in plain text."""
        found = [f"{how}: {titles}." for how, titles in self.named_rivals().items()]
        scores = [f"{fact.label}: {fact.value} ({fact.below})." for fact in self.facts]
        done = [message for _, message in self.precautions]
        return list(filter(None, [*scores, *done, *self.external, *found, self.tie, self.tested]))


def answer_to(result: DatasetResult, config: Config, spec: DatasetSpec) -> Answer:
    verdict, text = result.verdict, headline(result.verdict)
    choice, expected, rivals = "", None, {}
    if verdict.recommended and verdict.beats_baseline:
        chosen = verdict.standing(verdict.recommended)
        choice = f"Use {chosen.title}:"
        expected, rivals = expected_score(verdict, chosen.name), rivals_of(verdict, chosen)
    final = [each for each in result.retrials if each.model == verdict.recommended]
    if expected and final:
        expected, *retrials = with_retrials(expected, final, verdict)
    else:
        retrials = [_retrial(each, verdict, False) for each in result.retrials]
    if expected and result.summary.centres:
        expected = replace(
            expected, label=expected.label.replace(NEW_ROWS, "on average in new centres")
        )
    centres = centres_sentence(result, config.final_model_of(spec), titles_of(config.models))
    outcome = _outcome(result.summary, spec)
    return Answer(
        dataset=result.summary.name,
        choice=choice,
        reason=text.removeprefix(choice),
        expected=expected,
        rivals=rivals,
        tie=tie_sentence(verdict),
        tested=tested_sentence(result),
        external=cohort_sentences(result, config.final_model_of(spec), titles_of(config.models)),
        retrials=retrials,
        without_leaks=_without_leaks(result, titles_of(config.models)),
        precautions=[
            *[("Outcome", outcome)] * bool(outcome),
            *weighing_lines(result.summary),
            *[("Centres", centres)] * bool(centres),
            *((PRECAUTIONS[x.check], x.message) for x in result.checks if x.status == "handled"),
        ],
    )


def _outcome(summary: Summary, spec: DatasetSpec) -> str:
    """Generated data has no column to name, and `weighing_lines` words an event over time."""
    if spec.generator or (summary.weighing and summary.weighing.outcome):
        return ""
    text, classes = (
        f"The models predict {listing(map(quoted, summary.names('target')))}",
        summary.classes,
    )
    if summary.positive is None:
        return f"{text}, which has {len(classes):,} classes: {listing(map(quoted, classes), 3)}."
    positive, other = (quoted(classes[at]) for at in (summary.positive, 1 - summary.positive))
    share = f"{summary.counts[summary.positive]:,} of {counted(summary.rows, 'row')}"
    return f"{text}: whether it is {positive} ({share}) or {other}."


def with_retrials(expected: Fact, trials: list[Retrial], verdict: Verdict) -> list[Fact]:
    """A model's usual score, with the rows that it holds for, and then its worse ones."""
    usual = ", ".join(each.usual for each in trials) or NEW_ROWS
    first = replace(expected, label=expected.label.replace(NEW_ROWS, usual))
    return [first, *(_retrial(each, verdict, True) for each in trials)]


def _retrial(found: Retrial, verdict: Verdict, is_of_the_choice: bool) -> Fact:
    whose = "to expect" if is_of_the_choice else f"of {verdict.standing(found.model).title}"
    label = f"{capitalised(METRICS[verdict.metric].title)} {whose} {found.harder}"
    value, low, high = astuple(found.score)
    return Fact(label, score(value), f"95% interval {span(low, high)}")


def _without_leaks(result: DatasetResult, titles: dict[str, str]) -> Fact | None:
    if (found := result.without_leaks) is None:
        return None
    metric, columns = METRICS[result.verdict.metric].title, listing(map(quoted, found.columns), 3)
    label = f"{capitalised(metric)} of {titles[found.model]} without {columns}"
    below = f"not fitted: {found.failure}".rstrip(".") if found.failure else "no interval"
    if found.interval:
        below = f"95% interval {span(found.interval.low, found.interval.high)}"
    return Fact(label, score(found.value), below)


def expected_score(verdict: Verdict, model: str) -> Fact | None:
    if (expected := verdict.expected.get(model)) is None:
        return None
    label = f"{capitalised(METRICS[verdict.metric].title)} to expect {NEW_ROWS}"
    return Fact(label, score(expected.value), f"95% interval {span(expected.low, expected.high)}")


def rivals_of(verdict: Verdict, chosen: Standing) -> dict[str, list[str]]:
    """The verdict tests against the best. A model that trails the best need not trail `chosen`."""
    pairs = {at.other: at.p_value for at in both_ways(verdict.pairs) if at.model == chosen.name}
    differs = dict(zip(pairs, holm(list(pairs.values())) < ALPHA, strict=True))

    def relation(other: Standing) -> str:
        if other.is_baseline:  # No model is recommended without that.
            return BEATS
        if chosen.tied_with_best and other.tied_with_best:
            return TIES
        if differs[other.name] or 1 in (chosen.rank, other.rank):
            return BEATS if chosen.rank < other.rank else TRAILS
        return BEHIND if chosen.tied_with_best else TIES

    rivals: dict[str, list[str]] = {how: [] for how in (BEATS, TIES, TRAILS, BEHIND)}
    for other in verdict.standings:
        if other.name != chosen.name:
            rivals[relation(other)].append(other.title)
    return {how: titles for how, titles in rivals.items() if titles}


def tested_sentence(result: DatasetResult) -> str:
    """Empty where every row is tested in every repeat."""
    summary = result.summary
    repeats = summary.resampling.repeats
    tests = max(sum(map(sum, model.confusion)) for model in result.models)
    if tests in (0, repeats * sum(summary.counts)):
        return ""
    share = f"of the {counted(sum(summary.counts), 'row')}" + " with a known class" * bool(
        summary.censored
    )
    if repeats == 1:
        return f"Models are ranked on the test set: {tests:,} {share}."
    about = "about " * bool(tests % repeats)
    return (
        f"Each of the {repeats} test sets has {about}{round(tests / repeats):,} {share}, and "
        f"{sum(summary.tested_counts):,} are tested at least once."
    )
