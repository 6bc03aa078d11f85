"""How fast `compare` is, as ratios within one run. All but the peers include every table."""

from functools import cache, partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import dnapath_widgets as dw

from . import datasets, peers
from .peers import has
from .report import best_seconds, main
from .yardstick import arithmetic, batched_numpy, cohort, peak_rate, reactome_workload

AGAINST_BOTH = ("Implementation", "µs", "Over the default", "Over align=False")
R_MEASURES = {
    "kendall": ("TRUE", 'cor(x, method = "kendall")'),
    "gaussian_rank": ("TRUE", "cor(qnorm(apply(x, 2, rank) / (nrow(x) + 1)))"),
    "bicor": (has("WGCNA"), "WGCNA::bicor(x, nThreads = 1)"),
    "pcor_mle": (has("corpcor"), "corpcor::cor2pcor(cor(x))"),
    "glasso": (has("glasso"), "glasso::glasso(cor(x), 0.1)$wi"),
    "mutual_information": (
        has("minet") + " && require(infotheo)",
        'minet::build.mim(x, "mi.mm", "equalfreq", 6)',
    ),
    "aracne": (has("minet"), "minet::aracne(minet::build.mim(x))"),
    "clr": (has("minet"), "minet::clr(minet::build.mim(x))"),
    "mrnet": (has("minet"), "minet::mrnet(minet::build.mim(x))"),
    "c3net": (
        has("bc3net"),
        'bc3net::c3mtc(t(x), mtc = FALSE, estimator = "spearman", igraph = FALSE)',
    ),
    "silencer": (has("dnapath"), "dnapath::run_silencer(x)"),
    "bc3net": (has("bc3net"), 'bc3net::bc3net(t(x), estimator = "spearman", igraph = FALSE)'),
    "genie3": (has("GENIE3"), "GENIE3::GENIE3(t(x), nTrees = 50)"),
}


class Workload:
    def __init__(self, table, groups, pathways):
        self.table, self.groups, self.pathways = table, groups, pathways
        self.labels = groups.to_numpy()
        self.arrays = [
            np.ascontiguousarray(table[list(genes)]) for genes in (pathways or {"": table}).values()
        ]

    def ours(self, n_permutations=999, repeats=2, **keywords):
        """Seconds for one pathway and permutation, on one core unless told otherwise."""
        fixed = {"n_permutations": n_permutations, "max_permutations": n_permutations}
        fixed["background"] = False
        keywords = {"groupby": self.groups, "n_jobs": 1, "progress": False} | fixed | keywords
        compiling = keywords | {"n_permutations": 1, "max_permutations": 1}
        dw.compare(self.table.iloc[:, :5], None, **compiling)
        seconds = best_seconds(lambda: dw.compare(self.table, self.pathways, **keywords), repeats)
        return seconds / len(self.arrays) / n_permutations

    def numpy(self, count=32, repeats=2):
        with threadpool_limits(1):
            seconds = best_seconds(
                lambda: [batched_numpy(x, self.labels, count, min(count, 32)) for x in self.arrays],
                repeats,
            )
        return seconds / len(self.arrays) / count

    def r(self, available, call, n_permutations):
        return peers.r_seconds(available, call, self.arrays, self.labels, n_permutations)


@cache
def yardstick(every=12):
    return Workload(*reactome_workload(every))


def versus(theirs, *ours):
    if theirs is None:
        return "not installed", *("" for _ in ours)
    return 1e6 * theirs, *(theirs / seconds for seconds in ours)


def yardstick_study():
    work, rate = yardstick(1), peak_rate()
    runs = {
        "This, by default": work.ours,
        "This, on two cores": partial(work.ours, n_jobs=2),
        "This, with align=False": partial(work.ours, align=False),
        "Batched NumPy": work.numpy,
    }
    # Taking turns keeps a slow spell of the machine from falling on one side.
    turns = [[run(repeats=1) for run in runs.values()] for _ in range(3)]
    seconds = dict(zip(runs, np.median(turns, axis=0), strict=True))
    ours = seconds["This, by default"], seconds["This, with align=False"]
    sizes = np.array([x.shape[1] for x in work.arrays])
    for name, inversions in (("by default", 4), ("with align=False", 2)):
        limit = arithmetic(sizes, inversions).mean() / rate
        seconds[f"Arithmetic limit {name}, at {rate / 1e9:.0f} GFLOP/s"] = limit
    for name, theirs in seconds.items():
        yield dict(zip(AGAINST_BOTH, (name, *versus(theirs, *ours)), strict=True))


def peer_study():
    work = yardstick(6)
    peer_times = {
        "Batched NumPy": work.numpy,
        "The authors' C++ of 2018": lambda: work.r(
            'exists("dna_pcorC")',
            "dna_pcorC(x, replicate(B, sample(nrow(x), sum(g == 1))), 2)",
            100,
        ),
        "An R loop over corpcor": lambda: work.r(
            has("corpcor"), "permute(function(x) corpcor::pcor.shrink(x, verbose = FALSE))", 5
        ),
        "CRAN dnapath": lambda: work.r(
            has("dnapath"), "dnapath::dnapath(x, NULL, letters[g], n_perm = B, verbose = FALSE)", 50
        ),
    }
    for name, time in peer_times.items():
        row = versus(time(), work.ours(), work.ours(align=False))
        yield dict(zip(AGAINST_BOTH, (name, *row), strict=True))


def option_study():
    work, random = yardstick(), np.random.default_rng(0)
    names = work.table.index
    order = np.arange(len(names))
    halves, subjects = pd.Series(order % 2, names), pd.Series(order // 2, names)
    variants = {
        "Covariates": {"covariates": pd.DataFrame(random.normal(size=(len(names), 3)), names)},
        "Pairs, 249 + 249": {"groupby": halves, "paired_by": subjects},
        "Strata": {"strata": pd.Series(order % 5, names)},
        "norm=1": {"norm": 1},
        "norm=3": {"norm": 3},
        "norm=0.5": {"norm": 0.5},
        "norm=1.3": {"norm": 1.3},
    }
    for name, keywords in variants.items():
        ratios = [work.ours(repeats=1, **keywords) / work.ours(repeats=1) for _ in range(3)]
        yield {"Option": name, "Time over the plain run": np.median(ratios)}


def follow_up_study():
    lone, labels = datasets.lone_among_null(np.random.default_rng(0))
    data, pathways = dw.example(), dw.reactome()
    runs = {
        "One rewired among 1,000": partial(datasets.compare_all, lone, groupby=labels),
        "The example": partial(dw.compare, data, pathways, groupby="lineage", progress=False),
    }
    for name, run in runs.items():
        fixed, followed = (
            partial(run, n_permutations=999, max_permutations=m) for m in (999, None)
        )
        padj = {"Least padj, fixed": fixed(), "Least padj, followed": followed()}
        row = {key: result.pathways["padj"].min() for key, result in padj.items()}
        yield {
            "Data": name,
            **row,
            "Time ratio": best_seconds(followed, 2) / best_seconds(fixed, 2),
        }


def measure_study():
    work, few, one = yardstick(40), yardstick(160), yardstick(10**4)
    columns = ("Measure", "µs", "Peer", "Peer's µs", "Ratio")
    for name in ("pearson", "spearman"):
        ours, theirs = (
            work.ours(measure=name),
            peers.dcona_seconds(name, work.arrays, work.labels, 30),
        )
        yield dict(zip(columns, (name, 1e6 * ours, "DCoNA", *versus(theirs, ours)), strict=True))
    for name, (available, call) in R_MEASURES.items():
        chosen, count = {"genie3": (one, 49), "bc3net": (few, 99)}.get(name, (few, 999))
        ours = chosen.ours(
            count,
            1 if count < 999 else 3,
            measure=name,
            **({"penalty": 0.1} if name == "glasso" else {}),
        )
        slow = name in ("kendall", "genie3", "bc3net")
        theirs = chosen.r(available, f"permute(function(x) {call})", 1 if slow else 20)
        peer = call.split("::")[0] if "::" in call else "base R"
        yield dict(zip(columns, (name, 1e6 * ours, peer, *versus(theirs, ours)), strict=True))


def shape_study():
    shapes = [
        ((10, 10), 30, 9999, 512),
        ((10, 10), 150, 999, 32),
        ((10, 10), 300, 999, 32),
        ((625, 625), 40, 999, 32),
        ((2500, 2500), 40, 999, 32),
        ((64, 64), 1000, 95, 4),
        ((64, 64), 2000, 95, 2),
        ((176, 322), 2000, 95, 2),
        ((600, 600), 1000, 95, 4),
    ]
    for sizes, n_genes, n_permutations, n_baseline in shapes:
        work = Workload(*cohort([f"g{gene}" for gene in range(n_genes)], sizes), None)
        ours = work.ours(n_permutations, repeats=1 if n_genes > 300 else 3)
        cell = {"Samples": " + ".join(map(str, sizes)), "Genes": n_genes, "µs": 1e6 * ours}
        yield cell | {"Batched NumPy over this": work.numpy(n_baseline) / ours}


STUDIES = {
    "yardstick": yardstick_study,
    "peers": peer_study,
    "options": option_study,
    "follow-up": follow_up_study,
    "measures": measure_study,
    "shapes": shape_study,
}

if __name__ == "__main__":
    main(STUDIES)
