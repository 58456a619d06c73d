import pytest

from edge_tracker.audit.sheet import read_counts
from edge_tracker.errors import InputError

HEADER = "seconds,line,direction\n"


@pytest.fixture
def read(tmp_path):
    def saved(content, lines=("door", "Küche")):
        (tmp_path / "mine.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_counts(tmp_path / "mine.csv", lines).values())

    return saved


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "3,door,in\n83.5,Küche,out",
        "\ufeffsep=;\r\nMonday, rain;;\r\n;;\r\nSeconds;Line;Direction\r\n3;Door;IN\r\n;;\r\n83,5;KU\u0308CHE;Out\r\n",
        'direction\tnote\tseconds\tline\rin\t"two\rrows"\t0:03\tdoor\rout\t\t0:01:23.5\tKüche\r',
        'seconds, line, direction,\n 3 s, "door", in\u00a0,\n"83,5",Küche,out,with a pram\n',
    ],
)
def test_a_sheet_gives_the_same_however_it_was_saved(read, text):
    assert read(text) == [(3, "door", "in"), (83.5, "Küche", "out")]


def test_the_only_line_need_not_be_named(read):
    assert read("seconds,direction\n3,in\n", ["door"]) == [(3, "door", "in")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("3,door,in\n", "needs a header row"),
        ("seconds,direction\n3,in\n", "needs a column called line"),
        ("seconds,seconds,line,direction\n", "two columns are called seconds"),
        (HEADER + "\n3,gate,in\n", r"row 3: the line must be one of the config's \(door, Küche\), not 'gate'"),
        (HEADER + "3,,in\n", "row 2: the line must be"),
        (HEADER + "3,door,up\n", "in or out, not 'up'"),
        (HEADER + "nan,door,in\n", "give the time"),
        (HEADER + "#VALUE!,door,in\n", "give the time"),
        (HEADER + "-3,door,in\n", "give the time"),
        (HEADER + "1:75,door,in\n", "give the time"),
        (HEADER + '"1,234",door,in\n', "write 1234 or 1.234"),
        (HEADER + '3,door,in,"unclosed\n4,door,in\n', "unexpected end"),
        ("line,direction,seconds\ndoor,in,3,5\n", "decimals with a point"),
        (HEADER.encode("utf-16"), "CSV UTF-8"),
        pytest.param(HEADER * 50_000, "larger than 1 MB", id="large"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
