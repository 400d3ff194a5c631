import pytest

from kibitz.words import Lexicon

LAVA, FORCE = "rough, cindery lava [n -S]", "a life force [n]"
FILES = {
    "spaces": f"AA {LAVA}\nQI# {FORCE}\nZA+\n",
    "tabs": f"AA\t{LAVA}\t12\r\nQI#\t{FORCE}\t1e-05\r\nZA+\t\t7\r\n",
    "symbols apart": f"aa\t\t{LAVA}\nqi\t#\t{FORCE}\nza\t+\n",
    "quoted": f'"AA","{LAVA}"\n"QI#","{FORCE}"\n"ZA+",""\n',
    "commas": f"AA,{LAVA}\nQI#,{FORCE}\nZA+,\n",
    "dashes": f"1. AA - {LAVA}\n2. QI#: {FORCE}\n3. ZA+\n",
    "header": f"rank;hooks;word;symbol;definition\n1;HLS;AA;;{LAVA}\n2;S;QI;#;{FORCE}\n3;S;ZA;+;\n",
    "two lines": 'AA,"rough,\ncindery lava [n -S]"\nQI#,a life force [n]\nZA+\n',
    "utf-16": f"AA\t{LAVA}\nQI#\t{FORCE}\nZA+\n".encode("utf-16"),
}


@pytest.mark.parametrize("form", FILES)
def test_definitions_and_symbols_are_read_as_people_save_them(write, form):
    words = Lexicon(write("list.txt", FILES[form]))
    found = [(x, words.symbols(x), words.definition(x.lower())) for x in words]
    assert found == [("AA", "", LAVA), ("QI", "#", FORCE), ("ZA", "+", "")]
    assert {words.definition(x) for x in ("A", "QA", "ZZZ", "4", "")} == {""}


@pytest.mark.parametrize(
    "content", ["AA 12\nQI 0.5\n", "aa/SM\nqi/X\n", "word,class,count\nAA,noun,3\nQI,noun,4\n"]
)
def test_other_columns_are_not_definitions(write, content):
    assert Lexicon(write("list.txt", content)).definition("QI") == ""


def test_links_are_followed_and_senses_are_joined(write):
    lines = "AAH a cry [n -S]\nAAH to exclaim [v -ED]\nAAHED <aah=v> [v]\nMA {mother=n} [n]\n"
    words = Lexicon(write("list.txt", lines))
    assert [words.definition(x) for x in words] == [
        "a cry [n -S] / to exclaim [v -ED]",
        "AAH, to exclaim [v]",
        "mother [n]",
    ]


def test_searches_show_what_a_kept_list_holds(kibitz, write, home):
    file = write("mine.txt", "AT\tin \x1b[2J a place\nTA#\tthanks\nTAT\n")
    kibitz("words", "add", file, "--default")
    file.unlink()
    assert kibitz("words", "anagram", "AT") == "AT   in \\x1b[2J a place\nTA#  thanks\n"
    assert kibitz("words", "anagram", "AT", "--bare") == "AT\nTA\n"
    assert kibitz("words", "check", "ta") == "TA# is in mine: thanks\n"
    assert kibitz("words", "match", "T*", "--length", "2+", "--json") == [
        {"words": ["TA", "TAT"], "symbols": {"TA": "#"}, "definitions": {"TA": "thanks"}}
    ]
    kibitz("words", "add", write("mine.txt", "AT\nTA\tcheers\nTAT\n"), "--replace")
    assert kibitz("words", "hooks", "TA").endswith("TA is in mine: cheers\n")
    kibitz("words", "match", "*", "--length", "6-4", code=2)
