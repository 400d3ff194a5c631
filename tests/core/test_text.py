import codecs

import pytest

from kibitz.core import FileFormatError, InputError
from kibitz.core.io.files import read_bytes
from kibitz.core.io.sheets import csv_bytes, read_sheet
from kibitz.core.io.text import assuming, decode, decode_with_doubt

TEXT = "żółć\nźle\n"


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "iso8859-2"],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_reads_the_same(encoding, ending):
    assert (
        decode(TEXT.replace("\n", ending).encode(encoding), "f", ("cp1250", "iso8859-2"), "ŻÓŁĆŹ")
        == TEXT
    )


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850"])
def test_western_code_pages_need_no_hint(encoding):
    text = "été\nélève\nnaïve\nçà\nhôtel\n"
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("text", ["Sean O’Hara", "café", "Núñez", "“it’s” – no"])
def test_a_tie_goes_to_the_commonest_code_page(text):
    assert decode(text.encode("cp1252"), "f") == text


def test_accents_are_found_after_a_long_plain_start():
    text = "abc\n" * 100_000 + "sąd\nświt\n"
    assert decode(text.encode("iso8859-2"), "f", ("cp1250", "iso8859-2"), "ĄŚ") == text


def test_a_doubt_gives_both_readings_and_a_stated_encoding_ends_it():
    data = "café".encode("cp1252")
    assert "'café', but mac-roman gives 'cafÈ'" in decode_with_doubt(data, "f").doubt
    with assuming("macintosh"):
        assert decode_with_doubt(data, "f") == ("cafÈ", None)
        assert decode("café".encode(), "f") == "café"
    with pytest.raises(InputError, match="'rot13' is not an encoding"), assuming("rot13"):
        pass


@pytest.mark.parametrize(
    "text",
    [
        "ab,1.5\ncd,2",
        "Leave;Value\nab;1.5\n;\ncd;2;;",
        'sep=,\nMy values\n\n"leave","value"\n"ab","1.5"\ncd, 2',
        "Restbank\tWert\nab\t1.5\ncd\t2",
        "# a remark\nab   1.5\ncd 2",
    ],
)
def test_rows_read_the_same_under_any_title_and_delimiter(text):
    assert [row for _, row in read_sheet(text, "f").rows] == [["ab", "1.5"], ["cd", "2"]]


def test_decomposed_accents_are_composed():
    assert decode("e\u0301".encode(), "f") == "é"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (codecs.BOM_UTF16_LE + "a\nb".encode("utf-16-le")[:-1], "line 2: .* cut short"),
        ("żółć\nżółć".encode()[:-1], "line 2: .* cut short"),
        (b"words\nand then\0\1\2", "line 2: this is binary"),
    ],
)
def test_damage_is_placed(data, message):
    with pytest.raises(FileFormatError, match=message):
        decode(data, "f")


def test_unreadable_files_are_named(write, tmp_path):
    for path, message in (
        (write("big", bytes(1_000_001)), "too large .* 1 MB"),
        (write("empty", b""), "is empty"),
        (tmp_path / "absent", "cannot read"),
        (tmp_path, "cannot read"),
    ):
        with pytest.raises(FileFormatError, match=f"{path.name}: .*{message}"):
            read_bytes(path, 1_000_000, "words")


def test_a_cell_is_never_a_formula():
    cells = ["=1", " +A1", "-2+3", "@x", "-23", "a=b"]
    assert csv_bytes([cells]) == b"'=1,' +A1,'-2+3,'@x,-23,a=b\r\n"
