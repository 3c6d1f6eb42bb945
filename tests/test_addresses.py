"""Reading addresses, house numbers and ranges. The property tests are seeded."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

STREETS = st.sampled_from(
    [
        *("Hauptstraße", "Hauptstr.", "Dr.-Hahn-Str", "An der Schanz", "Straße des 17. Juni"),
        *("1e Ebbingestraat", "II. Rote-Haag-Weg", "'t Noorden", "Große Flöte", "Οδός Ερμού"),
    ]
)
TOWNS = st.sampled_from(["Aachen", "Lauf a.d. Pegnitz", "Bad Neuenahr-Ahrweiler", "IJsselmuiden"])
POSTCODES = st.sampled_from(["52062", "01067", "1067", "D-91207", "8261 AB", "8261AB"])
NUMBERS = st.integers(1, 999)
SPACES = st.sampled_from(["", " "])
DASHES = st.sampled_from(["-", " - ", "–", " – ", "- ", " bis ", " to ", " t/m "])


@pytest.fixture
def parts(db):
    def parts(address=None, street=None, house_number=None):
        row = db.execute(
            "SELECT street, house_label(house_number), postcode, city "
            "FROM read_address(%s, %s, NULL, NULL, %s)",
            [street, house_number, address],
        ).fetchone()
        return tuple(row.values())

    return parts


@pytest.fixture
def values(db):
    return lambda call, *given: [row["v"] for row in db.execute(f"SELECT {call} AS v", given)]


def test_addresses_in_one_cell(parts):
    for typed, expected in {
        "Hauptstr.12": ("Hauptstr.", "12", None, None),
        "Hauptstraße, 12": ("Hauptstraße", "12", None, None),
        "Hauptstraße Nr. 12 A Aachen": ("Hauptstraße", "12a", None, "Aachen"),
        "Hauptstraße 11, 13, 52062 Aachen": ("Hauptstraße", "11,13", "52062", "Aachen"),
        "Hauptstraße 5\n52062 Aachen": ("Hauptstraße", "5", "52062", "Aachen"),
        "Hauptstraße 5 Hinterhaus, Aachen": ("Hauptstraße", "5hinterhaus", None, "Aachen"),
        "52062 Aachen, Hauptstr. 5": ("Hauptstr.", "5", "52062", "Aachen"),
        "Hauptstraße, 52062 Aachen": ("Hauptstraße", None, "52062", "Aachen"),
        "Straße des 17. Juni": ("Straße des 17. Juni", None, None, None),
        "12345 Main St, Reisterstown, MD 21136-1234": (
            "Main St",
            "12345",
            "21136-1234",
            "Reisterstown",
        ),
        "12 N 5th Ave Apt 3, Tampa": ("N 5th Ave", "12", None, "Tampa"),
        "Flat 2, 12 a High St, London SW1A 1AA": ("High St", "12a", "SW1A 1AA", "London"),
        "12 bis rue Haute, 72000 Le Mans": ("rue Haute", "12bis", "72000", "Le Mans"),
        "12, rue Haute": ("rue Haute", "12", None, None),
        "Oudestraat 1-1001, Kampen": ("Oudestraat", "1-1001", None, "Kampen"),
    }.items():
        assert parts(typed) == expected, typed


def test_a_number_in_the_street_cell(parts):
    assert parts(street="Hauptstraße 5a")[:2] == ("Hauptstraße", "5a")
    assert parts(street="Hauptstraße 5", house_number="5")[:2] == ("Hauptstraße", "5")
    assert parts(street="Route 66", house_number="5")[:2] == ("Route 66", "5")


def test_different_house_numbers_keep_different_labels(values):
    typed = ["12", "12a", "12b", "121", "12 1", "12¹", "12/1", "12-1", "12½", "1,2", "12 bis"]
    assert len({values("house_label(%s)", number)[0] for number in typed}) == len(typed)


def test_lists_and_ranges_of_buildings(values):
    for tag, members in {
        "11-15": {"11", "13", "15"},
        "1-4": {"1", "2", "3", "4"},
        "24; 24a; 26": {"24", "24a", "26"},
        "10a-d": {"10a", "10b", "10c", "10d"},
        "111/113": {"111", "113"},
        **dict.fromkeys(["12", "12/3", "12-2", "1-03", "1-101", "108A-I"], frozenset()),
    }.items():
        assert set(values("house_members(house_label(%s))", tag)) == members, tag


@seeded
@given(STREETS, NUMBERS, SPACES, st.sampled_from(["", "a", "B", "e"]), st.data())
def test_a_written_address_reads_back(parts, street, number, space, letter, data):
    postcode, town = data.draw(st.none() | POSTCODES), data.draw(st.none() | TOWNS)
    comma = data.draw(st.sampled_from([", ", ",", " ", " , "]))
    line = f"{street} {number}{space}{letter}{comma}{postcode or ''} {town or ''}"
    assert parts(line) == (street, f"{number}{letter.lower()}", postcode, town)


@seeded
@given(STREETS, NUMBERS, st.integers(-30, 30), DASHES)
def test_a_range_is_its_numbers_or_nothing(parts, values, street, first, span, dash):
    last = max(first + span, 1)
    label = parts(f"{street} {first}{dash}{last}, Aachen")[1]
    assert [label] == values("house_label(%s)", f"{first}{dash}{last}") == [f"{first}-{last}"]
    block = values("house_block(%s)", label)
    assert block == (list(range(first, last + 1)) if 1 <= last - first <= 20 else [])
    members = set(map(int, values("house_members(%s)", label)))
    assert members <= set(block)
    assert not block or {first, last} <= members


@seeded
@given(st.text("0123456789 -/,;.aäß½¹'\\(%") | st.text().filter(lambda text: "\0" not in text))
def test_no_text_is_an_error(parts, values, text):
    parts(text, text, text)
    parts(text)
    for call in ("house_members(house_label(%s))", "street_spellings(%s)", "postcode_key(%s)"):
        values(call, text)
