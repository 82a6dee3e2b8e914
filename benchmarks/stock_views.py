"""The screens on Textual's stock driver, in the two ways that `serial_bytes` compares with ours."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from wizard.interview.interview import Interview
from wizard.tui.app import WizardApp
from wizard.tui.lines import Line
from wizard.tui.routes import Routes
from wizard.tui.terminal.look import Look
from wizard.tui.textual_view import TextualView, rich_style


class WidgetView(TextualView):
    """As an ordinary app: the page is a widget, which is painted whole, and once, when it changes."""

    CSS = "Static { height: 100%; }"
    _shown: Sequence[Line] = ()

    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, lines: Sequence[Line]) -> None:
        if lines != self._shown:
            self._shown = lines
            rows = (Text.assemble(*((span.text, rich_style(span.style)) for span in row)) for row in lines)
            self.query_one(Static).update(Text("\n").join(rows), layout=False)


async def show_on_stock_driver(interview: Interview, *, as_widget: bool) -> None:
    display = SimpleNamespace(size=(80, 24), bytes_sent=0, repaint=lambda: None)
    app = WizardApp(Look(serial=True, colour=False), display)
    Routes(app).open_questions(interview)
    view = WidgetView if as_widget else TextualView
    await view(app, None).run_async(mouse=False)
