"""The tuner's tab that forecasts where players quit the draft, and writes it up as a proposal."""

from base64 import b64encode
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from lightsout.design.playtests.forecast import MAX_LEVELS, forecast_quits
from lightsout.design.plots import retention
from lightsout.design.plots.proposal import changed_numbers, proposal_html
from lightsout.design.widgets.old_tool import Panel
from lightsout.design.widgets.parts import command, figure_tiles, notice, without_key
from lightsout.design.widgets.tuner_tab import Workbench
from lightsout.errors import InputError
from lightsout.formats.files import write_atomically
from lightsout.packs import Pack
from lightsout.ui.runtime.markup import Content, Html, action, tag


class ForecastTab:
    title = "Forecast and proposal"

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._panel = bench, Panel(bench.attempt)
        self._outcome: Html | None = None  # of the last proposal
        self._proposed = bench.tuning.draft

    def parts(self, shown: Pack, selected: int) -> list[Any]:
        try:
            self._panel.show(self._content(shown, selected))
        except InputError as error:
            self._panel.show(notice("problem", str(error)))
        return [self._bench.logs.widget(self._bench.tuning.opened(shown.id)), self._panel]

    def _content(self, shown: Pack, selected: int) -> Content:
        tuning = self._bench.tuning
        shipped = tuning.opened(shown.id)
        findings = self._bench.logs.findings(shipped, tuning.draft.weights)
        forecast = forecast_quits(shipped, shown, findings, weights=tuning.draft.weights)
        changed = changed_numbers(shipped, shown)
        verdict = "This set is as shipped. Change a level to see the draft beside it."
        verdict = retention.forecast_verdict(forecast) if changed else verdict
        if len(shown.levels) > MAX_LEVELS:
            verdict += f" The forecast covers the first {MAX_LEVELS} levels."
        propose = command("Write a proposal", action(self._propose), primary=bool(changed))
        charts = retention.forecast_charts(
            forecast, changed, chosen=selected, choose=self._bench.select
        )
        return (
            tag("div.wb-row.wb-offer-heading", tag("p", verdict), propose),
            tag("div.wb-proposed", self._outcome) if self._proposed == tuning.draft else None,
            figure_tiles(retention.forecast_figures(forecast)) if changed else None,
            tag("div.wb-playtest-charts", charts),
            tag("small", tag("b", retention.SIMULATED), f" {forecast.attrs['basis']}"),
        )

    def _propose(self) -> None:
        tuning, logs = self._bench.tuning, self._bench.logs
        self._proposed = tuning.draft
        try:
            page = proposal_html(
                tuning, logs.attempts, session=logs.session.value, last_level=logs.last_levels
            )
            path = _free_path(tuning.folder.resolve().parent / "proposals")
            write_atomically({path: page})
        except InputError as error:  # the status line is far above the button
            self._outcome = notice("problem", without_key(error))
            return
        address = f"data:text/html;base64,{b64encode(page.encode()).decode()}"
        link = tag("a.wb-button", "Download", href=address, download=path.name)
        self._outcome = tag("div.wb-row", notice("good", f"Wrote proposals/{path.name}"), link)


def _free_path(folder: Path) -> Path:
    """An earlier proposal may have been sent out, so none is overwritten."""
    paths = (folder / f"proposal-{date.today()}-{n}.html" for n in count(1))
    return next(path for path in paths if not path.exists())
