"""Downloads, against a server on loopback that has the databases' layouts."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.genesets import databases, downloads
from dnapath_widgets.genesets.matching import match_pathways
from dnapath_widgets.io import files

MOUSE = [("22059", "Trp53", "ENSMUSG00000059552"), ("13649", "Egfr", "ENSMUSG00000020122")]
HALLMARK = "/msigdb/2026.1.Hs/h.all.v2026.1.Hs.symbols.gmt"


def gene_info(taxon, genes):
    header = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome\n"
    rows = (f"{taxon}\t{n}\t{name}\t-\t-\tMIM:1|Ensembl:{link}\t11\n" for n, name, link in genes)
    return gzip.compress((header + "".join(rows)).encode())


def reactome_row(gene, code, species):
    url = f"https://reactome.org/PathwayBrowser/#/R-{code}-1"
    return f"{gene}\tR-{code}-1\t{url}\tApoptosis \tIEA\t{species}\n".encode()


PAGES = {
    "/reactome/NCBI2Reactome_All_Levels.txt": reactome_row("7157", "HSA", "Homo sapiens")
    + reactome_row("850504", "SCE", "Saccharomyces cerevisiae")
    + b"".join(
        reactome_row(gene, "MMU", "Mus musculus") for gene in ("22059", "13649", "13649", "NC_1.2")
    ),
    "/ncbi/Mammalia/Mus_musculus.gene_info.gz": gene_info(10090, MOUSE),
    "/ncbi/Mammalia/Homo_sapiens.gene_info.gz": gene_info(9606, [("7157", "TP53", "ENSG1")]),
    "/ncbi/Fungi/Saccharomyces_cerevisiae.gene_info.gz": (
        b"#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n"
        b"559292\t850504\tACT1\tYFL039C\tABY1|END7\tSGD:S000001855\n"
    ),
    "/wiki/current/gmt/": b'<a href="./wikipathways-20260110-gmt-Homo_sapiens.gmt">human</a>',
    "/wiki/current/gmt/wikipathways-20260110-gmt-Homo_sapiens.gmt": (
        b"Apoptosis%WikiPathways_20260110%WP254%Homo sapiens\thttps://example.org/WP254\t7157\t581\n"
    ),
    HALLMARK: b"HALLMARK_APOPTOSIS\thttps://example.org/set\tBAX\tCASP3\n",
    "/msigdb/2026.1.Mm/mh.all.v2026.1.Mm.symbols.gmt": b"HALLMARK_APOPTOSIS\t\tTrp53\n",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.server.answering.wait(5) or self.path not in self.server.pages:
            self.send_error(404)
            return
        page = self.server.pages[self.path]
        self.send_response(200)
        self.send_header("Content-Length", len(page) + self.server.missing_bytes)
        self.send_header("Last-Modified", "Wed, 09 Sep 2026 12:00:00 GMT")
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.missing_bytes, server.answering = dict(PAGES), 0, threading.Event()
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        root = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("DNAPATH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(databases, "REACTOME_URL", f"{root}/reactome")
        monkeypatch.setattr(databases, "NCBI_URL", f"{root}/ncbi")
        monkeypatch.setattr(databases, "WIKIPATHWAYS_URL", f"{root}/wiki")
        monkeypatch.setattr(databases, "MSIGDB_URL", f"{root}/msigdb")
        yield server
        server.answering.set()
        server.shutdown()


def test_mouse_reactome_has_symbols_and_matches_any_mouse_identifier():
    pathways = dw.reactome("mouse", min_genes=1)
    assert dict(pathways) == {"Apoptosis": ("Egfr", "Trp53")}
    assert pathways.source == "Reactome of 2026-09-09, Mus musculus"
    for genes in zip(*MOUSE, strict=True):
        matches = match_pathways(pathways, pd.Index(genes))
        assert matches.members["Apoptosis"] == genes[::-1]
        assert matches.symbols.tolist() == ["Trp53", "Egfr"]


def test_yeast_genes_match_under_their_systematic_names():
    matches = match_pathways(dw.reactome("yeast", min_genes=1), pd.Index(["YFL039C"]))
    assert matches.members == {"Apoptosis": ("YFL039C",)}


def test_current_human_reactome_is_downloaded_on_request():
    assert dict(dw.reactome(download=True, min_genes=1)) == {"Apoptosis": ("TP53",)}


def test_wikipathways_file_is_found_in_the_listing():
    pathways = dw.wikipathways()
    assert dict(pathways) == {"Apoptosis": ("7157", "581")}
    assert pathways.source == "WikiPathways 20260110, Homo sapiens"
    assert pathways.info.loc["Apoptosis", "id"] == "WP254"
    with pytest.raises(dw.InputError, match=r"of 'Mus musculus'\. It has 'Homo sapiens'"):
        dw.wikipathways("mouse")


def test_hallmark_names_its_release():
    assert dw.hallmark("Mus musculus").source == "MSigDB Hallmark 2026.1.Mm, Mus musculus"
    with pytest.raises(dw.InputError, match="answered 404"):
        dw.hallmark(release="1999.1")
    with pytest.raises(dw.InputError, match="'mose' is unknown"):
        dw.hallmark("mose")


def test_a_copy_is_kept_until_it_is_refreshed(server):
    first = dw.hallmark()
    server.pages[HALLMARK] = b"NEW\t\tMYC\n"
    assert dw.hallmark() == first
    assert list(dw.hallmark(refresh=True)) == list(dw.hallmark()) == ["NEW"]


def test_offline_the_copy_works_and_anything_else_says_why_not(server):
    first = dw.hallmark()
    server.shutdown()
    server.server_close()
    assert dw.hallmark() == first
    with pytest.raises(dw.InputError, match=r"may be offline.*bundled"):
        dw.wikipathways()


@pytest.mark.parametrize(
    ("page", "missing_bytes", "message"),
    [
        (b"<html>Please log in</html>", 0, "holds no gene sets"),
        (b"CUT\t\tMY", 9, "connection failed"),
        (b"HUGE\t\tMYC\n", files.MAX_BYTES, "more than 2 GiB"),
    ],
)
def test_a_bad_download_never_replaces_a_good_copy(server, page, missing_bytes, message):
    first = dw.hallmark()
    server.pages[HALLMARK], server.missing_bytes = page, missing_bytes
    with pytest.raises(dw.InputError, match=message):
        dw.hallmark(refresh=True)
    assert dw.hallmark() == first


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr(downloads, "SILENCE_SECONDS", 0.05)
    server.answering.clear()
    with pytest.raises(dw.InputError, match="took too long"):
        dw.hallmark()
