"""The manual's examples, commands and links, against the product."""

import re
import shlex
import subprocess
import tomllib
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
import typer.main
from markdown_it import MarkdownIt
from support import EXAMPLES, ROOT, synthetic_floods

from floodloss import cli
from floodloss.demo import flood, river, town
from floodloss.ingest.survey.mapping import Mapping
from floodloss.studies.design import Design

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(text, kind):
    blocks = MarkdownIt().enable("table").parse(text)
    found = [token for block in blocks for token in (block, *(block.children or ()))]
    return [token for token in found if token.type == kind]


def read(page):
    return page.read_text(encoding="utf-8")


def fenced(text, language):
    return [block.content for block in tokens(text, "fence") if block.info == language]


def anchors(page):
    text = read(page)
    headings = [text.splitlines()[token.map[0]] for token in tokens(text, "heading_open")]
    return {re.sub(r"[^\w -]", "", h.lower()).strip().replace(" ", "-") for h in headings}


def leaves(command, *path):
    if not hasattr(command, "commands"):
        return [" ".join(path)]
    return [leaf for name, sub in command.commands.items() for leaf in leaves(sub, *path, name)]


def check_command(line, is_whole=False):
    """`line` follows `floodloss`. It may be a synopsis, as in `dataset list | show NAME`."""
    group = command = typer.main.get_command(cli.app)
    words, given = iter(shlex.split(line, comments=True)), {}
    for word in (word.strip("[]()") for word in words):
        if word.startswith("-"):
            known = ["--help", *(n for p in command.params for n in (*p.opts, *p.secondary_opts))]
            assert word in known, f"{line}: there is no option {word}"
            given[command].add(word)
        elif hasattr(command, "commands"):
            group, command = command, command.get_command(None, word)
            assert command, f"{line}: there is no command {word}"
        elif word == "|" and (other := next(words)) in group.commands:
            command = group.commands[other]
        elif word == "|" and other.islower() and not other.startswith("-"):
            break  # A pipe to another program.
        given.setdefault(command, set())
    for command, options in given.items() if is_whole else ():
        for param in command.params:
            if param.required and param.param_type_name == "option":
                assert options & {*param.opts, "--help"}, f"{line}: {param.opts[0]} is missing"


@every_page
def test_links_lead_somewhere(page):
    targets = [link.attrs["href"] for link in tokens(read(page), "link_open")]
    targets += [image.attrs["src"] for image in tokens(read(page), "image")]
    for link in (link for link in map(urlsplit, targets) if not link.scheme):
        file = page.parent / unquote(link.path) if link.path else page
        assert file.exists(), link.geturl()
        assert not link.fragment or unquote(link.fragment) in anchors(file), link.geturl()


@every_page
def test_commands_and_their_options_exist(page):
    script = "".join(fenced(read(page), "sh")).replace("\\\n", " ")
    for line in re.findall(r"^ *floodloss (.+)", script, re.MULTILINE):
        check_command(line, is_whole=True)
    for line in re.findall(r"\$\(floodloss ([^)]+)\)", script):
        check_command(line, is_whole=True)
    for span in tokens(read(page), "code_inline"):
        if span.content.startswith("floodloss "):
            check_command(span.content.removeprefix("floodloss "))


@pytest.mark.parametrize(
    "line",
    ["asess x", "load flood", "train m --dataset d --tree 5", "train m", "jobs list | show -x"],
)
def test_a_wrong_command_would_be_noticed(line):
    with pytest.raises(AssertionError, match=r"there is no|is missing"):
        check_command(line, is_whole=True)


def test_every_command_is_in_the_reference():
    spans = [span.content for span in tokens(read(DOCS / "commands.md"), "code_inline")]
    for leaf in leaves(typer.main.get_command(cli.app)):
        listed = [span for span in spans if f"{span} ".startswith(f"{leaf} ")]
        assert listed, leaf
        check_command(listed[0], is_whole=True)


def test_study_and_mapping_files_are_valid():
    texts = [text for page in PAGES for text in fenced(read(page), "toml")]
    files = [tomllib.loads(text) for text in [*texts, *map(read, EXAMPLES.glob("*.toml"))]]
    valid = [(Design if "experiments" in file else Mapping).of(**file) for file in files]
    assert {type(each) for each in valid} == {Design, Mapping}


def test_every_view_and_named_query_is_in_the_reference(ok, sql):
    named = {query["name"] for query in ok("sql")}
    views = {column["view"] for column in sql("dictionary")}
    assert named | views <= {span.content for span in tokens(read(DOCS / "sql.md"), "code_inline")}


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    """Run a section of a page: the shell expands each command, and this process runs it."""
    (tmp_path / "docs").symlink_to(DOCS)
    monkeypatch.chdir(tmp_path)

    def follow(page, heading, skip=(), dry_run=()):
        section = read(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]
        script = "floodloss() { printf '%s\\0' \"$@\"; printf '\\1'; }\n"
        script += "".join(fenced(section, "sh"))
        expanded = subprocess.check_output(["bash", "-euc", script], text=True)
        printed = ""
        for words in (call.split("\0")[:-1] for call in expanded.split("\1")[:-1]):
            if words[0] not in skip:
                outcome = run(*words, *["--dry-run"] * (words[0] in dry_run))
                assert outcome.code == 0, (words, outcome.err)
                printed += outcome.out
        return " ".join(section.split()), printed

    return follow


def test_the_tutorial(follow, ok, data, start_worker, tmp_path, monkeypatch):
    """test_stack.py runs its demo, and test_studies.py its study."""
    page = DOCS / "tutorial.md"
    monkeypatch.setenv("DATA", str(data))
    start_worker()

    text, _ = follow(page, "From a flood map to a loss map")
    today, risk = (ok("assessment", "show", name) for name in ("today", "risk"))
    [total], [change] = today["totals"], ok("assessment", "compare", "today", "raised")["hazards"]
    assert f"Of the {today['buildings']:,} buildings" in text
    assert f"{total['wet']:,} are wet, and they lose {total['loss'] / 1e6:.0f} million" in text
    saved = -change["change"]
    assert f"falls by {saved / 1e6:.0f} million EUR, or {saved / change['before']:.0%}" in text
    assert f"annual damage is {risk['ead'] / 1e6:.2f} million" in text

    text, printed = follow(page, "Real footprints, with a simulated survey", skip=["demo"])
    counts = re.findall(r"\d+$", printed.split(" count\n")[1], re.MULTILINE)
    loaded = ok("buildings", "show", "aachen")["buildings"]
    assert f"{loaded:,} buildings load, and {sum(map(int, counts))} objects are rejected" in text

    follow(page, "Real losses", dry_run=["study"])
    predicted = pd.read_csv("predicted.csv")
    assert predicted["applicable"].tolist() == [True, False]
    assert predicted["loss"][0] < predicted["loss"][1]

    _, printed = follow(page, "Checking the measures")
    count, *differences = printed.splitlines()[-1].split()
    assert (count, len(differences)) == ("2624", 2)
    assert max(map(float, differences)) < 0.01
    assert {"today.html", "today.gpkg", "nc-homes.html"} <= {f.name for f in tmp_path.iterdir()}


def test_the_main_job_and_the_recipes(follow, ok, db, start_worker, tmp_path, monkeypatch):
    """On a few streets of the demo's synthetic town. test_studies.py runs the footprints study."""
    start_worker()
    monkeypatch.setattr(town, "STREETS", 3)
    monkeypatch.setattr(river, "CELLS", 60)
    town.write(tmp_path / "town.osm.pbf", 1)
    ok("load", "buildings", "town.osm.pbf", "--name", "source")
    flood.write_survey(db, "source", tmp_path / "survey.csv", 150, 1)
    river.write_map(db, "source", tmp_path / "depth.tif", 100)
    follow(ROOT / "README.md", "The main job", dry_run=["study"])
    assert ok("assessment", "show", "today")["totals"][0]["loss"] > 0

    page = DOCS / "how-to.md"
    (tmp_path / "choice.toml").write_text(*fenced(read(page), "toml"))
    synthetic_floods([1.5], 40).to_csv("local.csv", index=False)
    synthetic_floods([1], 5)[["depth_m"]].to_csv("new-town.csv", index=False)
    ok("train", "my-model", "--dataset", "flood", "--learner", "sqrt")
    # The levee holds each flood to the depths of the next smaller one.
    maps = {"rhine-10": 10, "rhine-500": 500, "levee-10": 10, "levee-100": 10, "levee-500": 100}
    for name, as_deep_as in maps.items():
        river.write_map(db, "source", tmp_path / "map.tif", as_deep_as)
        years = name.split("-")[1]
        ok("load", "hazard", "map.tif", "--name", name, "--unit", "m", "--return-period", years)
    for heading in re.findall("^## (.+)", read(page), re.MULTILINE):
        follow(page, heading)
    ead = {name: ok("assessment", "show", name)["ead"] for name in ("no-levee", "with-levee")}
    assert ok("assessment", "show", "protected")["ead"] < ead["with-levee"] < ead["no-levee"]
    assert ok("model", "show", "my-model-local")["recalibrations"]
    assert {row["model"] for row in ok("sql", "leaderboard")} == {"forest", "curve"}
