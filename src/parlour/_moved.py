"""Module paths of earlier releases, kept importable for the notebooks that `copy` handed out."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Old path: new path, or several with spaces between where the module was split.
MOVED = {
    "bridge.counting": "experiments.counting",
    "bridge.counting.contracts": "experiments.counting.contracts",
    "bridge.counting.deal_plots": "experiments.deal_encoding.deal_figures",
    "bridge.counting.fitting": "experiments.counting.fitting",
    "bridge.counting.league": "experiments.wpcs_vs_bpcs.league",
    "bridge.counting.models": "experiments.counting.contenders",
    "bridge.counting.odds": "experiments.deal_encoding.odds",
    "bridge.counting.plots": (
        "experiments.wpcs_vs_bpcs.count_figures experiments.ccnn_training.growth_figures "
        "experiments.ccnn_training.cascade_study"
    ),
    "bridge.counting.scoring": "experiments.counting.trick_errors",
    "bridge.counting.thresholds": "experiments.wpcs_vs_bpcs.thresholds",
    "bridge.formats.gib": "bridge.formats.bulk.gib_text",
    "bridge.formats.pbn_sections": "bridge.formats.pbn.sections",
    "bridge.formats.pbn_syntax": "bridge.formats.pbn.syntax",
    "bridge.formats.pbn_tricks": "bridge.formats.pbn.trick_tables",
    "bridge.lead.drawing": "bridge.lead.inference_picture experiments.lead_inference.score_figures",
    "bridge.lead.evaluation": "bridge.lead.learned.lead_scores",
    "bridge.lead.exact": "bridge.lead.exact_engine",
    "bridge.lead.features": "bridge.lead.learned.features",
    "bridge.lead.fitting": "bridge.lead.learned.refitting",
    "bridge.lead.likelihood": "bridge.lead.learned.likelihood",
    "bridge.lead.logic": "bridge.lead.problog_engine",
    "bridge.lead.network": "bridge.lead.learned.lead_net",
    "bridge.lead.rules": "bridge.lead.leading_rules",
    "bridge.lead.simulation": "experiments.lead_inference.made_up_leads",
    "bridge.lead.split": "bridge.lead.learned.board_split",
    "bridge.lead.training": "bridge.lead.learned.lead_training",
    "bridge.lead.view": "bridge.lead.declarer_view",
    "bridge.predictor.descent": "study.descent",
    "bridge.predictor.evaluation": "experiments.trick_prediction.accuracy",
    "bridge.predictor.network": "bridge.predictor.trick_net",
    "bridge.predictor.plots": "experiments.trick_prediction.accuracy_figures",
    "bridge.predictor.split": "bridge.predictor.deal_split",
    "bridge.predictor.studies": "experiments.trick_prediction.studies",
    "bridge.review": "",
    "bridge.review.counts": "experiments.your_boards.count_ranking",
    "bridge.review.drawing": "experiments.your_boards.review_pictures",
    "bridge.review.sample": "experiments.your_boards.sample_session",
    "bridge.review.scoring": "bridge.scoring",
    "bridge.review.verdicts": (
        "experiments.your_boards.board_review experiments.your_boards.review_files"
    ),
    "ccnn.network": "ccnn.cascade",
    "ccnn.plots": "experiments.ccnn_training.growth_figures",
    "ccnn.puzzles": "experiments.ccnn_training.spirals",
    "ccnn.rules": "ccnn.update_rules",
    "ccnn.split": "ccnn.design",
    "congkak.animation": "congkak.widget.animation",
    "congkak.balanced": "experiments.level_starts",
    "congkak.engine.network": "congkak.engine.integer_net",
    "congkak.engine.solver": "congkak.engine.proof_search",
    "congkak.engine.table": "congkak.engine.search_memory",
    "congkak.evaluation": "congkak.analysis.learned_value",
    "congkak.first_turn": "congkak.analysis.first_turn",
    "congkak.matrix_game": "congkak.analysis.matrix_game experiments.congkak_strategy.first_holes",
    "congkak.paper": "experiments.congkak_win_rates.paper_table",
    "congkak.searching": "congkak.analysis.depth_search",
    "congkak.selfplay": "congkak.agents.selfplay",
    "congkak.simulation": "experiments.congkak_win_rates.random_play congkak.analysis.depth_search",
    "congkak.solving": "congkak.analysis.exact_value",
    "congkak.thinking": "congkak.analysis.budget_search",
    "study.claims": "study.record.claims",
    "study.experiment": "study.record.experiment study.record.results_folder",
    "study.overview": "experiments.overview",
    "study.parameters": "study.record.parameters",
}


class _Forwarder(MetaPathFinder, Loader):
    """Answers an import of an old path with a module that holds the names of the new ones."""

    def find_spec(self, fullname: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, old = fullname.partition(".")
        if package == "parlour" and old in MOVED:
            return ModuleSpec(fullname, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        paths = MOVED[module.__name__.removeprefix("parlour.")].split()
        for path in reversed(paths):
            names = vars(import_module(f"parlour.{path}"))
            vars(module).update({name: names[name] for name in names if name[:2] != "__"})


def install() -> None:
    """Make the old paths importable."""
    sys.meta_path.insert(0, _Forwarder())
