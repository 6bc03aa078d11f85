"""What a page does to widgets, without the page."""

from pathlib import Path

import pandas as pd

import dnapath_widgets as dw


def settle(setup):
    """Wait for files and checks, and return what stands above the Run button."""
    for section in (setup.data, setup.pathways):
        if section.loading is not None:
            section.loading.join()
    setup.runner.check().result()
    return setup.runner.problem or setup.runner.outlook


def upload(widget, *paths):
    contents = [path.read_bytes() for path in paths]
    widget.begin([(path.name, len(content)) for path, content in zip(paths, contents, strict=True)])
    for position, content in enumerate(contents):
        for piece in (content[:100], content[100:]):
            widget.append(position, memoryview(piece))
    widget.finish()


def download(widget, *arguments):
    """Return a file's name and content."""
    messages = []
    widget.send = lambda message, buffers=(): messages.append((message, buffers))
    widget.send_file("request", *arguments).join()
    return messages[-1][0].get("answer"), b"".join(b for _, buffers in messages for b in buffers)


def run_script(state, **given):
    names = dict(given)
    exec(dw.widgets.Code(state).text, names)
    return names


def run(setup, **given):
    """Press Run, and check that the code on screen gives the same result."""
    setup.options.controls["n_permutations"].value = "19"
    setup.options.controls["max_permutations"].value = "19"
    assert "will be compared" in settle(setup)
    setup.runner.run().join()
    state = setup.state
    assert state.error == ""
    assert str(Path.cwd()) not in dw.widgets.Code(state).text
    again = run_script(state, **given)["result"]
    for table in ("pathways", "genes", "samples", "edge_sets"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(state.result, table))
    return state.result
