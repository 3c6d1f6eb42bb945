"""What a survey's columns mean, and what becomes of faulty ones."""

import re

import pandas as pd
import pytest
from support import ROOT


@pytest.fixture
def command(write):
    def command(text, *options, mapping=None):
        options += ("--mapping", write("m.toml", mapping)) if mapping else ()
        return "load", "survey", write("s.csv", text), "--name", "s", *options

    return command


@pytest.fixture
def column(sql):
    return lambda name: [
        row["it"] for row in sql(f"SELECT {name} AS it FROM report.observations ORDER BY record_id")
    ]


def documented_mapping(number):
    return re.findall(r"```toml\n(.*?)```", (ROOT / "docs/surveys.md").read_text(), re.S)[number]


@pytest.mark.parametrize(
    ("header", "metres"),
    [("depth_m", 10), ("depth_cm", 0.1), ("wst", 0.1), ("depth_ft", 3.048), ("depth_in", 0.254)],
)
def test_depth_units(ok, command, column, header, metres):
    ok(*command(f"{header},rloss\n10,0.5"))
    assert column("depth_m") == [metres]


def test_what_is_missing_follows_from_other_columns(ok, command, column):
    header = "depth_m,depth_above_floor_cm,floor_height_m,damage_ratio,loss,value"
    ok(*command(f"{header}\n1.2,,0.5,,50,200\n,30,0.5,0.1,,\n,20,,0,,"))
    assert column("depth_above_floor_m") == [0.7, 0.3, 0.2]
    assert column("depth_m") == [1.2, 0.8, None]
    assert column("loss_ratio") == [0.25, 0.1, 0]


def test_faulty_rows_are_kept_with_their_reason(ok, sql, command, column):
    good = "".join(f"g{n},1,0.5,\n" for n in range(9))
    bad = "a,1,,Ring 1\nb,,0.5,\nc,deep,0.5,\nd,1,1.5,\ne,999,0.5,\nf,1,5,0,5,x\nMean,1,0.5,\n"
    summary = ok(*command(f"id,depth_m,loss_ratio,address\n{good}{bad}"))
    assert (summary["observations"], summary["set_aside"], len(column("1"))) == (9, 7, 9)
    listed = ok("survey", "set-aside", "s")
    assert {row["row"]: row["reason"] for row in listed} == {
        11: "its loss is missing",
        12: "its depth is missing",
        13: "depth_m is not a number",
        14: "loss_ratio is outside 0 to 1",
        15: "depth_m is outside -10 to 15 m",
        16: "it has more cells than the header",
        17: "it sums up other rows",
    }
    assert listed[0]["cells"] == {"id": "a", "depth_m": "1", "address": "Ring 1"}
    funnel = sql("SELECT min(kept), max(kept), sum(dropped) FROM report.attrition")
    assert funnel == [{"min": 9, "max": 16, "sum": 7}]


@pytest.mark.parametrize(
    ("text", "cause", "settled_by", "expected"),
    [
        ("depth,rloss\n35,0.1", "'depth' has no unit", ("--depth-unit", "cm"), (0.35, 0.1)),
        ("depth_m,rloss\n35,0.1", "not plausible in m: row 2", ("--depth-unit", "cm"), (0.35, 0.1)),
        ("depth_m,rloss\n1200,0.1", "not plausible in m", ("--depth-unit", "mm"), (1.2, 0.1)),
        ("depth_cm,rloss\n1.5,0.1", "looks like metres", ("--depth-unit", "m"), (1.5, 0.1)),
        ("depth_m,rloss\n1,12", "like percentages", ("--loss-unit", "percent"), (1, 0.12)),
        ("depth_m,loss %\n1,0.5", "like ratios", ("--loss-unit", "ratio"), (1, 0.5)),
        ("depth_mm;rloss\n1.250;1", "may be 1.25 or 1250", ("--decimal", ","), (1.25, 1)),
    ],
)
def test_ambiguity_is_refused_with_the_option_that_settles_it(
    ok, refused, command, column, text, cause, settled_by, expected
):
    message = refused(*command(text))
    assert cause in message
    assert settled_by[0] in message
    assert ok("survey", "list") == []
    ok(*command(text, *settled_by))
    assert (*column("depth_m"), *column("loss_ratio")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("level,rloss\n1,0.1", "no depth column"),
        ("Ring 1,0.5,0.1\nRing 2,1,0.2", "does the file have a header row"),
        ("depth_m,rloss,street,Zusatz\n1,0.1,Ring 1,a", "there is no house_number"),
        ("depth_m,loss\n1,100", "no loss_ratio column"),
        ("depth_m,depth_cm,rloss\n1,100,0.1", "would both be depth_m"),
        ("id,depth_m,rloss\n7,1,0.1\n7,2,0.2", "rows 2 and 3 are both '7'"),
        ("depth_m,rloss\nlow,0.1\nhigh,0.2\n1,0.3", "does not hold numbers: row 2 has 'low'"),
        ("depth_m,rloss,lon,lat\n1,0.1,-41.7,171.6", "'lat' looks swapped with 'lon'"),
        ("depth_m,rloss,lon,lat\n1,0.1,400000,5600000", "--crs"),
        ("depth_m,rloss,lon\n1,0.1,6", "the other is missing"),
        ("depth_m,rloss,age\n1,0.1,-999", "a code for unknown"),
        ("depth_m,loss,value\n1,5000,200\n1,9000,300", "same unit"),
        ("depth_cm,rloss\n50,0.1\n-999,0.1", "a code for unknown: row 3"),
        ("depth_cm;loss;value;lon;lat\n50;150;300.000;6.08312;50.77612", "--decimal"),
        ("depth_m,loss,value\n0.5,150,300.000", "--decimal"),
        ("depth_m,Loss (GBP),Value (EUR)\n1,10,100", "in EUR and GBP"),
        ("depth_m,rloss,loss,value\n1,1,1000,100000", "--loss-unit percent"),
        (
            "depth_m,rloss,hours" + "".join(f"\n1,0.1,{n if n % 6 else '>72'}" for n in range(60)),
            "'>72'",
        ),
        ("depth_m,rloss\n1,\n2,", "No row can be used"),
    ],
)
def test_a_faulty_column_leaves_the_database_as_it_was(ok, refused, command, column, text, cause):
    ok(*command("depth_m,rloss\n3,0.3"))
    assert cause in refused(*command(text, "--replace"))
    assert column("depth_m") == [3]


def test_personal_data_reach_no_report(ok, sql, command, db):
    header = "depth_m,rloss,Street,House number,postcode,city,Owner name,Phone,Site address"
    summary = ok(*command(f"{header}\n1,0.1" + ",SECRET" * 7 + "\n1," + ",SECRET" * 7))
    views = db.execute("SELECT viewname FROM pg_views WHERE schemaname = 'report'").fetchall()
    assert "SECRET" not in str([summary, *(sql(f"TABLE {view['viewname']}") for view in views)])
    assert str(db.execute("TABLE observations").fetchall()).count("SECRET") == 7


def test_addresses_are_known_by_their_values_too(ok, command, column):
    row = '1,0.1,"12 Mill Lane, York",Hauptstr. 4,0241 55123,a@b.org,3 storeys,04/06/2013'
    ok(*command(f"depth_m,rloss,Location,Standort,Call,Write,kind,seen\n{row}"))
    assert column("attributes") == [{"kind": "3 storeys", "seen": "04/06/2013"}]


def test_text_is_stored_as_typed(ok, command, column):
    ok(*command('id,depth_m,rloss,"a ""b"""\n\\.,1,0.1,"\\N, ""c"" {}"\nz,1,0.1,'))
    stored = dict(zip(column("record_id"), column("attributes"), strict=True))
    assert stored == {"\\.": {'a "b"': '\\N, "c" {}'}, "z": {}}


def test_one_address_makes_remarks_private_and_places_do_not_predict(ok, command):
    remarks = [*(f"seen by team {n}" for n in range(30)), "now lives at Hauptstr. 4"]
    rows = "".join(f"\n1,0.1,{remark},2500100,Lauf,Kim,2" for remark in remarks)
    ok(*command(f"depth_m,rloss,remark,Rechtswert,Gemeinde,Interviewer,storeys{rows}"))
    roles = {column["name"]: column["role"] for column in ok("survey", "show", "s")["columns"]}
    assert roles == {"Rechtswert": "other", "Gemeinde": "other", "storeys": "predictor"}


def test_total_may_be_a_level(ok, command):
    rows = "".join(f"\n{state},1,0.5" for state in ["minor", "average", "total"] * 3)
    assert ok(*command(f"state,depth_m,rloss{rows}"))["set_aside"] == 0


def test_a_correction_changes_what_was_derived_and_not_what_was_measured(
    ok, refused, command, column
):
    ok(*command("id,depth_above_floor_m,floor_height_m,rloss,loss,value\na,0.5,0.3,0.1,10,100"))
    ok(*command("id,floor_height_m\na,0.9", "--correct"))
    assert column("ARRAY[depth_m, depth_above_floor_m]") == [[1.4, 0.5]]
    assert "loss_ratio of its own" in refused(*command("id,loss\na,50", "--correct"))


def test_the_documented_mapping(ok, command, column):
    text = "Nr;Wasserstand;Schaden;Rechtswert;Hochwert;Baualter;Bemerkung\n"
    text += "1;35;12,5;500000;5650000;3;Ring 1\n2;120;40;-99;-99,0;9;k. A.\n"
    ok(*command(text, mapping=documented_mapping(0)))
    assert column("event || depth_m || ' ' || loss_ratio") == [
        "Elbe 20020.35 0.125",
        "Elbe 20021.2 0.4",
    ]
    assert column("lon") == [pytest.approx(9), None]
    assert column("attributes") == [{"Nr": 1, "period": "new"}, {"Nr": 2}]
    columns = {c["name"]: c for c in ok("dataset", "create", "d", "--survey", "s")["columns"]}
    assert (columns["period"]["order"], columns["Nr"]["role"]) == (
        ["old", "middle", "new"],
        "other",
    )


def test_loss_from_component_damage(ok, command, column):
    text = "depth_m,storeys,cladding,area,walls,floors\n"
    text += "1,1,Brick,100,0.5,1\n1,1,brick,150,0.5,1\n1,2,timber,100,25 %,0\n1,2,timber,100,,1\n"
    summary = ok(*command(text, "--loss-unit", "ratio", mapping=documented_mapping(1)))
    assert column("loss_ratio") == [0.55, 0.7, 0.15]
    assert summary["funnel"][-1]["reason"] == "the damage to a component is missing"
    assert [c["column"] for c in summary["columns"] if c["use"] == "kept"] == ["walls", "floors"]


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ("[columns.wal]\nname = 'x'", "Did you mean 'wall'"),
        ("[columns.wall]\nunits = 'm'", "units: there is no such setting"),
        ("[columns.wall]\norder = ['timber']", "not listed: row 2 has 'brick'"),
        ("[[cost_shares]]\nshares = { wall = 0.5 }", "add up to 0.5"),
    ],
)
def test_a_faulty_mapping_is_named(refused, command, mapping, cause):
    assert cause in refused(*command("depth_m,rloss,wall\n1,0.1,brick", mapping=mapping))


def test_a_dry_run_stores_nothing_and_drafts_a_mapping(ok, refused, command, column, tmp_path):
    text, draft = "Pegel,Loss (%),Wall\n35,12,brick\n", tmp_path / "draft.toml"
    assert "no depth column" in refused(*command(text, "--dry-run", "--write-mapping", draft))
    edited = draft.read_text().replace('name = "Pegel"', 'name = "depth_cm"')

    shown = ok(*command(text, "--dry-run", mapping=edited))["columns"]
    assert [(row["read_as"], row["example"]) for row in shown] == [
        ("depth_m", "35 → 0.35"),
        ("loss_ratio", "12 → 0.12"),
        ("Wall", "brick"),
    ]
    assert ok("survey", "list") == []
    ok(*command(text, mapping=edited))
    assert column("depth_m") == [0.35]


def test_appending(ok, refused, command, column):
    ok(*command("depth_m,rloss,code,Sill (m)\n1,0.1,A,0.2\n2,,B,0.3"))
    assert "--append" in refused(*command("depth_m,rloss\n1,0.1"))
    more = "depth_cm,rloss,CODE\n300,0.3,7"
    ok(*command(more, "--append"))
    assert column("record_id") == ["1", "3"]
    assert column("attributes -> 'code'") == ["A", "7"]
    assert "already holds" in refused(*command(more, "--append"))
    assert "--correct" in refused(*command("id,depth_m,rloss\n2,1,0.1", "--append"))
    clash = refused(*command("depth_m,rloss,Sill (m)\n1,0.1,high", "--append"))
    assert "'Sill (m)' does not hold numbers" in clash


def test_correcting(ok, refused, command, column):
    header = "id,depth_m,floor_height_m,loss,value,wall,street"
    ok(*command(f"{header}\na,1,0.25,10,100,brick,Ring\nb,2,,20,100,brick,\nc,3,,,100,mud,"))
    ok(*command("id,depth_cm,loss\na,150,30", "--correct"))
    assert column("ARRAY[depth_m, depth_above_floor_m, loss_ratio]") == [
        [1.5, 1.25, 0.3],
        [2, None, 0.2],
    ]
    assert column("attributes ->> 'wall'") == ["brick", "brick"]

    assert "no record 'z'" in refused(*command("id,loss\nz,1", "--correct"))
    assert "exceeds its value" in refused(*command("id,loss\nb,500", "--correct"))
    assert "lacks column 'wall'" in refused(
        *command("id,depth_m,loss,value\nc,3,5,100", "--correct")
    )
    assert ok(*command(f"{header}\nc,3,,50,100,mud,", "--correct"))["set_aside"] == 0
    assert column("loss_ratio") == [0.3, 0.2, 0.5]


def test_nfip_claims_from_parquet_and_from_femas_csv(ok, sql, data, tmp_path):
    parquet = data / "nfip/nfip_sample.parquet"
    summary = ok("load", "survey", parquet, "--name", "parquet", "--preset", "nfip")
    assert summary["observations"] + summary["set_aside"] == 30_853
    assert not [c for c in summary["columns"] if re.search("Paid|Payment|contents", c["column"])]
    [found] = sql(
        "SELECT min(depth_m), max(depth_m), count(geom) AS positions,"
        " count(*) FILTER (WHERE depth_m = 12 * 0.3048) AS twelves,"
        " mode() WITHIN GROUP (ORDER BY event) AS largest FROM report.observations"
    )
    assert tuple(found.values()) == (-4.572, 4.572, 0, 0, "Katrina 2005")

    claims = pd.read_parquet(parquet)
    claims["id"] = claims["id"].map(lambda raw: raw.hex("-", 4))
    claims["dateOfLoss"] = claims["dateOfLoss"].astype(str) + "T00:00:00.000Z"
    claims = claims.astype(dict.fromkeys(claims.select_dtypes(bool), int))
    claims.to_csv(tmp_path / "claims.csv", index=False)
    ok("load", "survey", tmp_path / "claims.csv", "--name", "csv", "--preset", "nfip")
    query = "SELECT record_id, event, flood_type, depth_m, loss_ratio, attributes FROM observations"
    assert sql(f"SELECT count(*) FROM ({query} GROUP BY 1, 2, 3, 4, 5, 6) AS same") == [
        {"count": summary["observations"]}
    ]


def test_an_nfip_extract_needs_three_columns(ok, refused, command, column):
    text = "waterDepth,buildingDamageAmount,buildingPropertyValue\n2,10,100\n12,10,100\n24,10,100"
    assert ok(*command(text, "--preset", "nfip"))["set_aside"] == 2
    assert column("depth_m") == [0.6096]
    assert "no column" in refused(*command("waterDepth,a\n1,2", "--preset", "nfip"))
