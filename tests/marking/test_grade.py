"""Work as students really hand it in. Nothing stops the rest, and no zero is silent."""

import io
import re
import zipfile

import pytest

from tests.marking.classes import assign, table

FULL = "25"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


WORD = zipped({"word/document.xml": "<w:document/>"})


class Class:
    """Student 007 hands in the files of a test. Student 8 always hands in their key."""

    def __init__(self, labcore, folder, chapter="offsets"):
        self.labcore = labcore
        self.folder = folder
        self.course = assign(labcore, folder, chapter, ["007", "8"])
        self.key = (self.course / "key/007/answers.txt").read_text(encoding="utf-8")
        self.blank = (self.course / "students/007/answers.txt").read_text(encoding="utf-8")

    def grade(self, files, *options):
        handed_in = self.folder / "in"
        others = {f"8/{file.name}": file.read_bytes() for file in self.course.glob("key/8/*.txt")}
        for name, content in (files | others).items():
            (handed_in / name).parent.mkdir(parents=True, exist_ok=True)
            (handed_in / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        out = self.folder / "marks.csv"
        self.done = self.labcore("grade", self.course, handed_in, "--out", out, *options)
        rows = table(out)
        assert rows["8"]["points"] == rows["8"]["possible"]
        self.feedback = (self.folder / "marks-feedback/007.html").read_text(encoding="utf-8")
        return rows["007"]


@pytest.fixture
def ours(labcore, tmp_path):
    return Class(labcore, tmp_path)


@pytest.mark.parametrize(
    "path",
    [
        "007/ANSWERS.TXT",
        "007/answers.txt.txt",
        "007/answers (1).txt",
        "007/007/answers.txt",
        "007/homework.txt",
        "7/answers.txt",
        "Ada Ames_51_assignsubmission_file/answers.txt",
        "amesada_51_902_answers.txt",
    ],
)
def test_a_misnamed_file_is_marked_and_reported(ours, path):
    row = ours.grade({path: ours.key, "007/.DS_Store": b"\0", "__MACOSX/007/._answers.txt": b"\0"})
    assert (row["points"], ours.done.status) == (FULL, 0)
    assert path.split("/")[0] in row["note"]
    assert row["note"] in " ".join(ours.done.out.split())


@pytest.mark.parametrize("path", ["007.zip", "007/work.ZIP", "upload.zip"])
def test_a_zip_is_read_and_never_unpacked(ours, path):
    inside = {"../week5/answers.txt": "1: 0", "work/answers.txt": ours.key, "__MACOSX/answers": "x"}
    assert ours.grade({path: zipped(inside)})["points"] == FULL
    assert not list(ours.folder.rglob("week5"))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: re.sub(r"(?m)^(\w+): ", r"\1:\n", text),
        lambda text: text.replace(": ", "\N{FULLWIDTH COLON}").upper(),
        lambda text: text.replace(": ", ") ").replace("\n6", "\nQ6 ("),
        lambda text: text.replace("6a: ", "6a. exchange ").replace("counts", "# I think"),
        lambda text: "\n".join(line for line in text.splitlines()[::-1] if "#" not in line),
    ],
)
def test_answers_as_people_type_and_save_them(ours, save):
    row = ours.grade({"007/answers.txt": save(ours.key)})
    assert (row["points"], ours.done.status) == (FULL, 0), row["note"]


def test_a_solved_copy_beside_the_blank_one_is_the_one_marked(ours):
    files = {"007/answers.txt": ours.blank, "007/answers - Copy.txt": ours.key}
    assert ours.grade(files)["points"] == FULL


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({}, "Nothing was handed in"),
        ({"007/answers.txt": ""}, "it is empty"),
        ({"007/answers.docx": WORD}, "a document"),
        ({"007/answers.txt": WORD}, "not plain text"),
        ({"007/answers.txt": r"{\rtf1\ansi 1: 35}"}, "a document"),
        ({"007/answers.txt": "1: 2\n" * 30_000}, "at most 100 kB"),
        ({"007/answers.txt": "1" + " " * 90_000 + "?"}, "begins line 1"),
        ({"007/answers.txt": "35\n12\n"}, "lines 1 and 2"),
        ({"007/answers.txt": None, "007/Homework.pdf": "%PDF-1.7"}, "Homework.pdf"),
        ({"007/notes.txt": "see my email"}, "There is no answers.txt, only notes.txt"),
        ({"007.zip": b"PK\x03\x04 cut short"}, "zip is damaged"),
    ],
)
def test_what_cannot_be_read_gets_no_mark_rather_than_zero(ours, files, note):
    row = ours.grade({name: ours.blank if data is None else data for name, data in files.items()})
    assert (row["points"], row["task"], ours.done.status) == ("", "", 1)
    assert note in row["note"] and note in ours.feedback
    assert note in " ".join(ours.done.out.split())
    assert "The right answer" not in ours.feedback


def test_a_link_to_the_key_is_not_followed(ours):
    link = ours.folder / "in/007/answers.txt"
    link.parent.mkdir(parents=True)
    link.symlink_to(ours.course / "key/007/answers.txt")
    row = ours.grade({})
    assert row["points"] == "" and "a link" in row["note"]


def test_nobody_can_hand_in_over_a_classmate(ours):
    row = ours.grade(
        {"007/answers.txt": ours.key, "other/answers.txt": ours.blank + "1: 0"}, "--json"
    )
    assert (row["points"], ours.done.json["strays"], ours.done.status) == (FULL, ["other"], 1)


def test_a_classmates_file_and_a_second_version_are_pointed_out(ours):
    theirs = (ours.course / "key/8/answers.txt").read_bytes()
    note = ours.grade({"007/answers.txt": theirs, "007/answers2.txt": ours.key})["note"]
    assert "set for student 8" in note and "also 007/answers2.txt" in note
    assert "The right answer" not in ours.feedback


def test_a_blank_file_gets_zero_with_a_note_and_is_not_told_the_answers(ours):
    row = ours.grade({"007/answers.txt": ours.blank})
    assert (row["points"], row["note"]) == ("0", "answers.txt is as it was handed out.")
    assert "The right answer" not in ours.feedback


def test_part_marks_and_feedback(ours):
    answers = dict(line.split(": ") for line in ours.key.splitlines() if line[:1].isdigit())
    answers |= {"1": "999999", "2": "", "6d": "12,5", "6e": "<script>"}
    text = "\n".join(f"{label}: {answer}" for label, answer in answers.items()) + "\n4: 1"
    row = ours.grade({"007/answers.txt": text}, "--json", "--plot", ours.folder / "marks.svg")
    columns = ["problem_1", "problem_2", "problem_3", "problem_4", "problem_5", "task", "points"]
    assert [row[column] for column in columns] == ["0", "0", "2", "", "2", "7", "11"]
    assert all(f"Answer {label}," in row["note"] for label in ("4", "6d", "6e"))
    assert ours.done.json["to_check"] == ["007"]
    assert ours.done.json["students"][0]["problem_4"] is None
    assert ours.feedback.count("The right answer") == 2
    assert "<script>" not in ours.feedback and "&lt;script&gt;" in ours.feedback
    assert "Students" in (ours.folder / "marks.svg").read_text(encoding="utf-8")


def test_a_kernel_is_never_run_as_python(labcore, tmp_path):
    ours = Class(labcore, tmp_path, "races")
    witness = tmp_path / "it ran"
    kernel = f"TRIPS = 10\nopen({str(witness)!r}, 'w')\n"
    row = ours.grade({"007/answers.txt": ours.key, "007/Kernel.py": kernel})
    assert (row["points"], row["task"], ours.done.status) == ("8", "", 1)
    assert "kernel.txt cannot run" in row["note"]
    assert not witness.exists()


def test_names_stay_text(labcore, tmp_path):
    names = ["=1+1", "@SUM(A1)", "-2", "Ames, Zoë", "<b>Li</b>"]
    rows = "".join(f'+{number},"{name}"\n' for number, name in enumerate(names))
    (roster := tmp_path / "roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
    course = tmp_path / "course"
    labcore("assign", "offsets", roster, "--out", course)
    labcore("grade", course, course / "key", "--out", tmp_path / "m.csv", "--feedback", tmp_path)
    written = table(tmp_path / "m.csv")
    assert list(written) == ["'+0", "'+1", "'+2", "'+3", "'+4"]
    assert [row["name"] for row in written.values()] == ["'=1+1", "'@SUM(A1)", "'-2", *names[3:]]
    assert "&lt;b&gt;Li" in (tmp_path / "+4.html").read_text(encoding="utf-8")


def test_the_roster_is_never_replaced_by_the_marks(ours, labcore):
    roster = ours.folder / "roster.csv"
    before = roster.read_bytes()
    done = labcore("grade", ours.course, ours.course / "key", "--out", roster)
    assert (done.status, roster.read_bytes()) == (2, before)


def test_answers_behind_a_hash_get_no_mark_and_no_key(ours):
    row = ours.grade({"007/answers.txt": re.sub(r"(?m)^(?=\d)", "# ", ours.key)})
    assert (row["points"], ours.done.status) == ("", 1)
    assert "may follow the #" in row["note"]
    assert "The right answer" not in ours.feedback


def test_work_in_another_file_beside_the_untouched_one_is_pointed_out(ours):
    row = ours.grade({"007/answers.txt": ours.blank, "007/mine.txt": ours.key.partition("\n")[2]})
    assert (row["points"], ours.done.status) == ("", 1)
    assert "007/mine.txt" in row["note"]


def test_an_events_name_may_lose_its_colon_and_is_never_wrong_for_its_form(labcore, tmp_path):
    ours = Class(labcore, tmp_path, "causality")
    event = re.compile(r"([a-z]+):(\d+)")
    row = ours.grade({"007/answers.txt": event.sub(r"\1 \2", ours.key)})
    assert (row["points"], ours.done.status) == (row["possible"], 0)
    row = ours.grade({"007/answers.txt": event.sub(r"event \2 of \1", ours.key)})
    assert "such as ant:1" in row["note"]
