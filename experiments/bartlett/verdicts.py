"""The paper's claims, each judged at the paper's size, with the whole corpus beside it."""

from collections.abc import Callable, Iterator

import numpy as np

from bddnn.selection.characteristics import ELEVEN
from bddnn.selection.network import Array
from experiments.bartlett import paper
from experiments.bartlett.summary import ESTIMATED, Study, ranks, spearman
from experiments.bartlett.trial import HIDDEN, KEPT
from experiments.claims import Claim, Interval, Verdict, mean, paired_ratio, proportion
from experiments.results import Summaries

ONE_TREE = 100 / paper.TESTED  # percentage points: the least difference that the paper could see
STRONG = 0.7  # a rank correlation


def claims(summaries: Summaries) -> list[Claim]:
    corpus = summaries["corpus"]
    trees, estimated = corpus.trees.iloc[0], corpus.ordering == ESTIMATED
    most = corpus.best[~estimated].max()
    none_always = Claim(
        "1",
        "No single ordering always gives the smallest BDD",
        f"the best is best or tied on {most:,} of {trees:,} trees",
        Verdict.of(most < trees),
    )
    study, large = Study.both(summaries)
    informed = proportion(corpus.best[estimated].item(), trees)
    eleven = mean(large.accuracy("all") / 100)
    further = Claim(
        "4",
        "Further characteristics can improve the choice",
        f"{informed:.1%} correct by estimated size, against {eleven:.1%} by the eleven",
        informed.above(eleven.high),
        f"The paper's future work, on all {trees:,} trees.",
    )
    return [none_always, *_repeated(study, large), further]


def _repeated(study: Study, large: Study) -> Iterator[Claim]:
    def claim(
        section: str,
        statement: str,
        measurement: str,
        measure: Callable[[Study], Interval],
        judge: Callable[[Interval], Verdict],
        criterion: str,
    ) -> Claim:
        """`measurement` has a field for the interval."""
        small, big = measure(study), measure(large)
        note = f"{criterion} With {large.label}: {measurement.format(big)}; {judge(big)}."
        return Claim(section, statement, measurement.format(small), judge(small), note.strip())

    reported = 100 * paper.CORRECT / paper.TESTED
    yield claim(
        "2.3",
        f"With eleven characteristics the network chooses correctly for {reported:.0f}% of trees",
        "{:.1%}",
        lambda s: mean(s.accuracy("all") / 100),
        lambda found: found.above((reported - ONE_TREE) / 100),
        f"Judged as over {reported - ONE_TREE:.0f}%, on our trees, with ties counted as correct.",
    )
    yield claim(
        "2.3",
        "The network is considerably better than any single ordering",
        "{:+.1f} points over the best",
        lambda s: mean(s.accuracy("all") - s.accuracy(s.best_single())),
        lambda found: found.above(ONE_TREE),
        f"Judged as by more than one tree in {paper.TESTED}.",
    )
    yield claim(
        "3.2",
        "The characteristics differ considerably in influence",
        "the first has {:.1f} times the mean |J| of the last",
        _spread,
        lambda found: found.above(2),
        f"Judged as over 2; the paper has {paper.AVERAGE.max() / paper.AVERAGE.min():.1f}.",
    )
    first, last = paper.AVERAGE.argmax(), paper.AVERAGE.argmin()
    yield claim(
        "3.2",
        "The number of gates with only events is the most influential, twice as much as the next",
        "{:.2f} times the mean |J| of the strongest other",
        lambda s: _against(s, first, np.argmax),
        lambda found: found.above(1.5),
        "Judged as over 1.5.",
    )
    yield claim(
        "3.2",
        "The number of gates with only gates is the least influential",
        "{:.2f} times the mean |J| of the weakest other",
        lambda s: _against(s, last, np.argmin),
        lambda found: found.below(1),
        "",
    )
    yield claim(
        "3.2",
        "The number of basic events has very little effect",
        f"mean rank {{:.1f}} of {len(ELEVEN)}",
        lambda s: mean(ranks(s.sensitivity())[:, ELEVEN.index("basic events")]),
        lambda found: found.above(KEPT),
        f"Judged as outside the top {KEPT}.",
    )
    yield claim(
        "3.2",
        "The characteristics rank as in Table 2",
        "Spearman's ρ {:.2f}",
        lambda s: mean(spearman(s.sensitivity(), paper.AVERAGE)),
        lambda found: found.above(STRONG),
        f"Judged as over {STRONG}. A ranking depends on the trees and on the scaling of inputs.",
    )
    yield claim(
        "3.3",
        f"The top {KEPT} characteristics choose as well as all eleven",
        "{:+.1f} points",
        lambda s: mean(s.accuracy(f"top {KEPT}") - s.accuracy("all")),
        lambda found: found.above(-ONE_TREE),
        f"Judged as losing less than one tree in {paper.TESTED}; see also the bottom {KEPT}.",
    )
    yield claim(
        "3.3",
        f"On those inputs, {HIDDEN} hidden nodes are best",
        "{:.3f} times the validation error of the best other size",
        _hidden_size,
        lambda found: found.below(1),
        "",
    )
    yield claim(
        "4",
        "The Jacobian finds the characteristics that matter",
        f"{{:+.1f}} points for the top {KEPT} over the bottom {KEPT}",
        lambda s: mean(s.accuracy(f"top {KEPT}") - s.accuracy("bottom")),
        lambda found: found.above(0),
        "The paper has no such control.",
    )


def _spread(study: Study) -> Interval:
    """The first and last are those of the mean ranking, since each trial's would add its noise."""
    values = study.sensitivity()
    return paired_ratio(values[:, values.mean(0).argmax()], values[:, values.mean(0).argmin()])


def _against(study: Study, own: np.intp, pick: Callable[[Array], np.intp]) -> Interval:
    values = study.sensitivity()
    others = np.delete(values, own, axis=1)
    return paired_ratio(values[:, own], others[:, pick(others.mean(0))])


def _hidden_size(study: Study) -> Interval:
    others = study.trials.filter(like="loss ")
    own = others.pop(f"loss {HIDDEN}")
    return paired_ratio(own, others[others.mean().idxmin()])
