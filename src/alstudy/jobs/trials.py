"""A short run with each plug-in, so that `alstudy check` finds what only running it shows."""

from itertools import product

from alstudy import catalogue
from alstudy.data import folds
from alstudy.data.scaling import prepared
from alstudy.jobs.run_plan import RunPlan
from alstudy.simulation import simulate

LABELS = 6
CANDIDATES = 30


def try_plugins(plan: RunPlan) -> None:
    study, settings = plan.study, plan.settings
    for dataset, classifier, strategy in product(
        study.datasets, study.classifiers.values(), study.strategies.values()
    ):
        own_strategy = not catalogue.is_builtin("strategies", strategy.source)
        if not own_strategy and catalogue.is_builtin("classifiers", classifier.source):
            continue
        data = plan.load(dataset)
        pool, test = folds.pool_and_test(folds.assign(data, 0, settings.folds, True, 0), 0)
        options = classifier.options | {key: values[0] for key, values in classifier.grid.items()}
        with plan.config.about(strategy.keys if own_strategy else classifier.keys):
            simulate(
                prepared(data, pool, settings.scale),
                data.y,
                {"type": classifier.source} | options,
                {"type": strategy.source} | strategy.options,
                pool=pool,
                test=test,
                initial=pool[:1] if settings.initial else (),
                budget=min(LABELS, plan.shapes[dataset].budget),
                batch_size=min(settings.batch_size, LABELS // 2),
                max_candidates=CANDIDATES,
            )
