"""Rosters as registrars, platforms and spreadsheets export them."""

import pytest

from labcore.inputs import InputError, Upload
from labcore.marking.roster import MOST_STUDENTS, Student, read_roster

CLASS = [Student("007", "Zoë Ames"), Student("12", "Max Li"), Student("19", "Nan Roy")]
CLEAN = "id,name\n007,Zoë Ames\n12,Max Li\n19,Nan Roy\n"


def read(text, encoding="utf-8", **options):
    return read_roster(Upload("roster.csv", text.encode(encoding)), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("id", "ID").replace("\n", ",,\n,,,\n"),
        'Class list, "CS 101\nCourse ID,4471\nID,88\n\n' + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,3\n3 students\nPrinted by the registry\n# the end\n",
        CLEAN.replace("12,", "id,name\n12,") + "007,Zoë Ames\n",
        CLEAN.replace("007", '="007"').replace("12", "'12"),
        CLEAN.replace("ë", "e\u0308").replace("Max Li", '"Max\nLi"'),
        "| id | name |\n|---|---|\n| 007 | Zoë Ames |\n| 12 | Max Li |\n| 19 | Nan Roy |\n",
        "#,Surname,First Name,Student No.,Email\n1,Ames,Zoë,007,z@example.edu\n"
        "2,Li,Max,12,m@example.edu\n3,Roy,Nan,19,n@example.edu\n",
        "Student,ID,SIS User ID\n    Points Possible,,\n"
        "Zoë Ames,007,a\nMax Li,12,b\nNan Roy,19,c\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_same_class_however_it_is_saved(text, encoding):
    assert read(text, encoding).students == CLASS


def test_names_are_optional_and_the_ids_column_can_be_chosen():
    assert read("id\nada\nTotal\n#77\n").students == [Student("ada", ""), Student("#77", "")]
    assert read("id,Campus card\n1,A9\n", id_column="campus card").students == [Student("A9", "")]


def test_whatever_is_left_out_or_spoilt_is_named():
    notes = read("Username,name\nzo,Zoë\n,Ben Late\nzo,Zoë\n", "cp1252").notes
    assert notes[:3] == [
        "The ids are from the column 'Username'.",
        "Left out line 3, which has no id: 'Ben Late'.",
        "Left out line 4, which repeats line 2.",
    ]
    assert "CSV UTF-8" in notes[3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row names a column of ids"),
        ("007,Ada\n", "no row names a column of ids"),
        ("id,name\n", "has no students"),
        ("id,ID\n1,2\n", "two columns"),
        ("id,name\n1,Ada\n1,Ben\n", r"lines 2 and 3: Ada \(1\) and Ben \(1\)"),
        ("id\nab\nAB\n", "would share a folder"),
        ("id\na/b\na:b\n", "would share a folder"),
        ("id,name\n1,Lovelace, Ada\n", "line 2: has 3 cells"),
        ("id,name,\n1,Lovelace, Ada\n", "line 2: has 3 cells"),
        ("id,name\n1;Ada\n", "line 2: .* another separator"),
        ("id\n1;Ada\n", "line 2: .* another separator"),
        ("id,name\n2.02101E+11,Ada\n", "has rounded the id"),
        ('id,name\n1,"Ada\n2,Ben\n', "quotation mark missing"),
        ("id\n" + "x" * 61, "limit of 60"),
        ("id\n" + "\n".join(map(str, range(MOST_STUDENTS + 1))), "limit of 2,000"),
    ],
    ids=lambda value: value[:24],
)
def test_a_roster_in_doubt_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("id", ["..", ".", "../x", "/etc", "a\\b", "C:", "-rf", "nul.txt", "x."])
def test_an_unsafe_id_gets_a_safe_folder(id):
    folder = Student(id, "").folder
    assert not set(folder) & set("/\\:")
    assert not folder.startswith((".", "-", "nul")) and not folder.endswith(".")
