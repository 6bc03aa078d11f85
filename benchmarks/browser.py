"""How fast the dashboard answers in Chromium, against its targets.

python -m benchmarks.browser [opening | selecting | tables | cancel | upload | visitors]

Each time runs from a real click or key to the frame that shows the answer. The ratio is the
slowest trial over the target, so anything above 1 misses it.
"""

import argparse
import re
import shutil
from contextlib import ExitStack, contextmanager, suppress
from math import nan
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from playwright.sync_api import expect, sync_playwright

import dnapath_widgets as dw
from tests.browser.conftest import NAMES, PATIENCE_MS, QUIET
from tests.browser.screen import Screen
from tests.lab.server import dashboard

from .report import show
from .yardstick import cohort

STOPWATCH = """(condition) => {
    const met = new Function(`const $ = (s) => document.querySelector(s); return ${condition}`);
    const frame = () => new Promise(requestAnimationFrame);
    window.lap = new Promise((resolve) => {
        const start = async ({ timeStamp }) => {
            while (!met()) await frame();
            await frame();
            resolve((performance.now() - timeStamp) / 1000);
        };
        addEventListener(window.startsOn, start, { once: true, capture: true });
    });
}"""
# Asks the kernel itself, which counts a channel for every open widget.
OPEN_WIDGETS = """async () => {
    const { kernelId: id } = JSON.parse(document.querySelector("#jupyter-config-data").text);
    const socket = new WebSocket(`ws://${location.host}/api/kernels/${id}/channels?session_id=n`);
    const header = { msg_id: "n", msg_type: "comm_info_request", session: "n", version: "5.3" };
    const request = { header, parent_header: {}, metadata: {}, content: {}, channel: "shell" };
    socket.onopen = () => socket.send(JSON.stringify(request));
    return new Promise((resolve) => (socket.onmessage = ({ data }) => {
        const { msg_type: type, content } = JSON.parse(data);
        if (type === "comm_info_reply") resolve(Object.keys(content.comms).length), socket.close();
    }));
}"""


def timed(page, act, condition, starts_on="click"):
    page.evaluate("name => window.startsOn = name", starts_on)
    page.evaluate(STOPWATCH, condition)
    act()
    return page.evaluate("window.lap")


def row(what, times, target=None):
    ratio = "" if target is None else max(times) / target
    summary = {"Median, s": median(times), "Slowest, s": max(times)}
    return {"What": what, "Trials": len(times), **summary, "Target": target or "", "Ratio": ratio}


def wait_until_preheated(server):
    """Wait until the server and its kernels have been idle for longer than its pause."""
    process, calm = psutil.Process(server.process.pid), 0

    def seconds():
        family = (member.as_dict(["cpu_times"]) for member in [process, *process.children()])
        with suppress(psutil.NoSuchProcess):  # The last page's kernel is ending.
            return sum(sum(member["cpu_times"][:2]) for member in family)
        return nan

    while calm < 4:
        before = seconds()
        sleep(1)
        calm = calm + 1 if abs(seconds() - before) < 0.05 else 0


@contextmanager
def visit(browser, server):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(server.address, wait_until="commit")
    yield page
    page.goto("about:blank")
    page.close()


def serving(result, folder):
    result.save(path := folder / "result.dnapath")
    return dashboard(str(path), "--no-browser")


def synthetic(n_pathways, n_genes):
    genes = [f"G{number:04}" for number in range(n_pathways * n_genes)]
    pathways = {f"Pathway {k:02}": genes[k::n_pathways] for k in range(n_pathways)}
    values, groups = cohort(genes, (50, 50))
    few = {"n_permutations": 39, "max_permutations": 39, "max_genes": n_genes}
    return dw.compare(values, pathways, groupby=groups, scale="log", progress=False, **few)


def example_result():
    few = {"n_permutations": 19, "max_permutations": 19}
    return dw.compare(dw.example(), dw.reactome(), groupby="lineage", progress=False, **few)


def seconds_until_drawn(page):
    drawn = "document.querySelector('.dp-canvas[aria-label]') && document.querySelector('tbody tr')"
    return page.wait_for_function(f"{drawn} && performance.now()").json_value() / 1000


def opening(browser, folder):
    times = []
    with serving(example_result(), folder) as server:
        for _ in range(3):
            wait_until_preheated(server)
            with visit(browser, server) as page:
                times.append(seconds_until_drawn(page))
    yield row("Open a saved result of 1,150 pathways", times, 4)


def selecting(browser, folder):
    with serving(synthetic(20, 100), folder) as server, visit(browser, server) as page:
        screen, times = Screen(page), []
        expect(screen.points.first).to_be_visible()
        wait_until_preheated(server)
        before = page.evaluate(OPEN_WIDGETS)
        for number in range(1, 201):
            if number % 10 == 0:  # More pathways than the layouts that are remembered.
                page.locator(".dp-pathways footer [aria-label$=page]:enabled").click()
                expect(screen.selected("Pathways")).to_have_count(0)
            others = screen.rows("Pathways").and_(page.locator("[aria-selected=false]"))
            chosen = others.nth(number % others.count())
            label = f"Network of {chosen.locator('td').first.text_content()}"
            tables = [page.locator(f".dp-{t} td").first.text_content() for t in ("genes", "edges")]
            condition = (
                f"$('.dp-canvas').ariaLabel === {label!r} && $('.dp-genes td').textContent !== "
                f"{tables[0]!r} && $('.dp-edges td').textContent !== {tables[1]!r}"
            )
            times.append(timed(page, chosen.click, condition))
        after = page.evaluate(OPEN_WIDGETS)
    yield row(f"Select a pathway of 100 genes (widgets: {before}, then {after})", times, 0.3)


def tables(browser, folder):
    with serving(synthetic(1, 1001), folder) as server, visit(browser, server) as page:
        expect(page.locator(".dp-edges footer")).to_contain_text("of 500,500")
        expect(Screen(page).points.first).to_be_visible()
        wait_until_preheated(server)
        times = []
        for name in ("label1", "before", "after", "score", "padj", "change"):
            heading = f".dp-edges th[data-column={name}]"
            condition = f"$({heading!r}).ariaSort"
            times.append(timed(page, page.locator(f"{heading} button").click, condition))
        yield row("Sort 500,500 edges", times, 0.5)
        times, search = [], page.get_by_label("Search edges")
        for key in ("1", "2", "3", "Backspace", "Backspace"):
            shown = page.locator(".dp-edges footer span").text_content()
            condition = f"$('.dp-edges footer span').textContent !== {shown!r}"
            times.append(timed(page, lambda key=key: search.press(key), condition, "keydown"))
        yield row("Search them, for each key", times, 0.5)


def cancel(browser, folder):
    with dashboard("--no-browser") as server, visit(browser, server) as page:
        screen, bar = Screen(page), page.get_by_label("Progress of the run")
        page.get_by_text("More options").click()
        page.get_by_label("n_permutations").fill("1000000")
        for search, what in {"": "1,150 pathways", "DAP12": "2 pathways"}.items():
            page.get_by_label("Search", exact=True).fill(search)
            expect(page.locator(".dp-runner")).to_contain_text(re.compile(f"^{what}.*about"))
            times = []
            for _ in range(4):
                screen.button("Run").click()
                expect(bar).to_have_attribute("value", re.compile(r"\d"))
                times.append(timed(page, screen.button("Cancel").click, "!$('.dp-run').hidden"))
            yield row(f"Cancel a run of {what}", times, 0.5)


def upload(browser, folder):
    values, _ = cohort([f"G{number}" for number in range(45_000)])
    values.T.round(4).to_csv(path := folder / "large.csv")
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    with dashboard("--no-browser") as server, visit(browser, server) as page:
        page.get_by_label("Data set").select_option("Upload files")
        wait_until_preheated(server)
        started = perf_counter()
        page.get_by_label("Expression files").set_input_files(path)
        expect(page.get_by_role("button", name="Expression files")).to_contain_text("large.csv")
        yield row(f"Upload {size}", [perf_counter() - started])
        expect(page.locator(".dp-pca .scatterlayer .point")).to_have_count(len(values))
        yield row(f"Upload {size}, read it and plot it", [perf_counter() - started])


def visitors(browser, folder):
    with serving(example_result(), folder) as server, ExitStack() as stack:
        wait_until_preheated(server)
        started = perf_counter()
        pages = [stack.enter_context(visit(browser, server)) for _ in range(5)]
        for page in pages:
            seconds_until_drawn(page)
        seconds = perf_counter() - started
        for number, page in enumerate(pages):
            Screen(page).rows("Pathways").nth(number).click()
        for number, page in enumerate(pages):
            own = Screen(page).rows("Pathways").nth(number).locator("td").first.text_content()
            Screen(page).expect_network(own)
        memory = median(server.kernel_of(page).memory_info().rss for page in pages) / 1e6
    yield row(f"Open it for five visitors at once ({memory:.0f} MB each)", [seconds])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (opening, selecting, tables, cancel, upload, visitors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    part = parser.parse_args().part
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, TemporaryDirectory() as scratch:
        path = next(filter(None, map(shutil.which, NAMES)))
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        chosen = [parts[part]] if part else parts.values()
        show(line for measure in chosen for line in measure(chromium, Path(scratch)))
