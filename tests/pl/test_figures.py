import numpy as np
import pytest

import dnapath_widgets as dw
from tests.pl import results


def points(figure):
    return {
        name: (x, y, trace.name)
        for trace in figure.data
        if trace.customdata
        for name, x, y in zip(trace.customdata, trace.x, trace.y, strict=True)
    }


def test_the_overview_puts_each_pathway_at_its_score_and_significance():
    drawn = points(dw.pl.overview(results.planted()))
    table = results.planted().pathways
    assert set(drawn) == set(table.index)
    for name, row in table.iterrows():
        assert drawn[name][:2] == pytest.approx((row["score"], -np.log10(row["pvalue"])))
        rewired = "Rewired, FDR ≤ 5%" if row["padj"] <= 0.05 else ""
        assert drawn[name][2] == ("Stands out" if row["specific_padj"] <= 0.05 else rewired)
    assert drawn["Planted"][2] == "Stands out"
    assert points(dw.pl.overview(results.partial()))["Planted"][2] == "Rewired, FDR ≤ 5%"


def test_pathways_are_drawn_by_size_and_excess_over_the_random_sets():
    result = results.planted()
    figure = dw.pl.standing_out(result)
    assert list(figure.data[0].y) == result.background.sets["excess"].tolist()
    drawn, (mark, _) = points(figure), figure.layout.annotations
    for name, row in result.pathways.iterrows():
        assert drawn[name][:2] == pytest.approx((np.log10(row["n_genes"]), row["excess"]))
    assert (mark.x, mark.y, "Stands out") == drawn["Planted"]
    assert mark.y < figure.layout.yaxis.range[1]


def test_random_sets_that_are_missing_or_scored_otherwise_are_not_drawn():
    for result in (results.partial(), results.with_stand_in(), dw.load(results.FORMAT_1[0])):
        with pytest.raises(dw.InputError, match="Use the overview"):
            dw.pl.standing_out(result)


def test_the_overview_numbers_and_names_the_rewired_pathways_or_those_asked_for():
    result = results.planted()
    for label, name in ((None, "Planted"), (["Quiet"], "Quiet")):
        figure = dw.pl.overview(result, label=label)
        mark, key = figure.layout.annotations
        assert (mark.x, mark.y) == points(figure)[name][:2]
        assert key.text == f"{mark.text}  {name}"
    assert not dw.pl.overview(result, label=[]).layout.annotations


def test_the_network_draws_the_edges_that_were_asked_for():
    figure = dw.pl.network(results.planted(), "Planted", n_edges=3)
    lines = [trace for trace in figure.data if trace.mode == "lines" and trace.hovertext]
    (genes,) = (trace for trace in figure.data if trace.mode == "markers+text")
    assert len(lines) == 3
    assert sorted(genes.text) == results.GENES[:8]
    ends = {genes.text[genes.x.index(x)] for x in lines[0].x[::2]}
    assert ends == {"g00", "g01"}


def test_names_with_markup_stay_text():
    result = results.planted((results.MARKUP, "plain"))
    figure = dw.pl.network(result, results.MARKUP)
    texts = str(figure.to_dict()["data"]) + figure.layout.title.text
    for plot in (dw.pl.overview, dw.pl.expression_overview, dw.pl.standing_out):
        labelled = plot(result, label=results.MARKUP)
        texts += str([trace.hovertext for trace in labelled.data])
        texts += str([annotation.text for annotation in labelled.layout.annotations])
    for figure in (
        dw.pl.network(result, results.MARKUP, view="both"),
        dw.pl.heatmaps(result, results.MARKUP),
        dw.pl.edge(result, results.MARKUP, (results.MARKUP, "g40")),
        dw.pl.pca(results.cohort((results.MARKUP, "plain")), "side"),
    ):
        texts += str(figure.update_layout(template=None).to_dict())
    assert "&lt;img" in texts
    assert "<img" not in texts
    assert "$" not in texts


def test_pages_offer_no_upload(tmp_path):
    figure = dw.pl.overview(results.planted())
    figure.write_html(tmp_path / "page.html", include_plotlyjs=False, config={"scrollZoom": True})
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert '"showSendToCloud": false' in page
    assert '"scrollZoom": true' in page
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"pathway": "Plantd"}, "nearest names are 'Planted'"),
        ({"pathway": "Planted", "pair": ("left", "up")}, "groups of 'left' and 'right'"),
        ({"pathway": "Planted", "n_edges": 0}, "n_edges must be a whole number from 1"),
    ],
)
def test_bad_arguments_name_the_remedy(keywords, message):
    with pytest.raises(dw.InputError, match=message):
        dw.pl.network(results.planted(), **keywords)
