"""Readies a Binder image: compiles the kernels, and gives Voilà the dashboard's page."""

import json
import shutil
import sys
from pathlib import Path

import dnapath_widgets as dw
from dnapath_widgets.lab.dashboard import EXTENSIONS, TEMPLATE

PREFIX = Path(sys.prefix)


def compile_kernels() -> None:
    data = dw.example()
    pathways = {"few genes": data.var_names[:6]}
    choices = [{"measure": name} for name in dw.MEASURES] + [{"method": m} for m in dw.METHODS]
    for choice in choices:
        dw.compare(data, pathways, groupby="lineage", max_permutations=2, progress=False, **choice)
    # A few permutations do not reach every kernel that a whole run does.
    dw.compare(data, dw.reactome().search("interleukin"), groupby="lineage", progress=False)


def configure_voila() -> None:
    template = PREFIX / "share/jupyter/voila/templates/dnapath"
    shutil.copytree(TEMPLATE, template, dirs_exist_ok=True)
    (template / "conf.json").write_text(json.dumps({"base_template": "lab"}))
    settings = {"template": template.name, "extension_allowlist": EXTENSIONS}
    (PREFIX / "etc/jupyter/voila.json").write_text(json.dumps({"VoilaConfiguration": settings}))
    # Without these, Voilà fetches MathJax from another host.
    server = {"ServerApp": {"tornado_settings": {"mathjax_url": None, "mathjax_config": None}}}
    (PREFIX / "etc/jupyter/jupyter_server_config.json").write_text(json.dumps(server))


if __name__ == "__main__":
    compile_kernels()
    configure_voila()
