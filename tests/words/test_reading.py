import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.core import FileFormatError
from kibitz.core.native import builds
from kibitz.scrabble import TileSet
from kibitz.words import Alphabet, Lexicon, text_list
from kibitz.words.alphabet import codec
from kibitz.words.wordlist import end_to_end, on_line
from tests.support import dawg, kwg, kwg_bytes

WORDS = ["AT", "CAT", "CATS", "DOG", "LIST", "WORD", "ZOO"]
LINES = "\n".join(WORDS)


@pytest.mark.parametrize(
    "text",
    [
        LINES.lower(),
        LINES.title(),
        "\n".join(WORDS[::-1] + WORDS),
        "\n\n  " + "\t\n\n".join(WORDS) + " \n\n",
        "\n".join(f"{word} a thing, of some kind [n -S]" for word in WORDS),
        "\n".join(f"{word}\tsome thing" for word in WORDS),
        "word,definition\n" + "\n".join(f'"{word}","a thing"' for word in WORDS),
        "\n".join(f"{word}#" for word in WORDS),
        "AT in the place of\n" + "\n".join(WORDS[1:]),
        "WORD a unit of language\n"
        + "\n".join(f"{word} a thing" for word in WORDS if word != "WORD"),
        "\n".join(f"{900 - n} {word}" for n, word in enumerate(WORDS)),
        "\n".join(f"{n}. {word}" for n, word in enumerate(WORDS)),
        "Rank;Word;Count\n" + "\n".join(f"{n};{word};7" for n, word in enumerate(WORDS)),
        "alphagram,word\n" + "\n".join(f"{''.join(sorted(word))},{word}" for word in WORDS),
        "word,frequency\n" + "\n".join(f"{word.lower()},5" for word in WORDS[::-1]),
        "term\toccurrences\n" + "\n".join(f"{word.lower()}\t5" for word in WORDS[::-1]),
        "AT,n/a\n" + "\n".join(f"{word},5" for word in WORDS[1:]),
        ", ".join(WORDS),
        json.dumps(WORDS),
        json.dumps({"title": "mine", "words": WORDS}, indent=1),
        json.dumps(dict.fromkeys(WORDS, 1)),
        json.dumps([{"rank": 1, "word": word} for word in WORDS]),
        "\n".join(f"- {word}" for word in WORDS),
        "\n".join(f"({n}) {word}" for n, word in enumerate(WORDS)),
        "\n".join(f"{n}.{word}" for n, word in enumerate(WORDS)),
        "\n".join(f",{word},5" for word in WORDS),
        "| Kind | Word |\n|---|:-:|\n" + "\n".join(f"| noun | {word} |" for word in WORDS),
        "id,entry\n" + "\n".join(f"{n},{word.lower()}" for n, word in enumerate(WORDS[::-1])),
        "kind,lemma,freq\n" + "\n".join(f"noun,{word},5" for word in WORDS),
        "word,sense,tag\n" + "\n".join(f'{word},"a thing\nof sorts",noun' for word in WORDS),
        "\n".join(f"{word},{n}" for n, word in enumerate(WORDS)) + "\nTOTAL,21",
        "\n".join(f"{word},5" for word in WORDS) + "\nTotal,35\nMean,5\n",
        LINES + "\n\nEND OF LIST",
        "# my own\n" + LINES,
        "Collins Scrabble Words (2019). 279,496 words. Words only.\n\n" + LINES,
        "ENABLE WORD LIST\n" + LINES,
        "Family favourites\n" + LINES,
        "Words\n" + LINES,
        "SOWPODS\n\n" + LINES.lower(),
        "ENABLE\n======\n" + LINES,
        "Club word list\nCompiled by the committee\n\n" + LINES,
        "\n".join(f"{word}|a thing" for word in WORDS),
        LINES + "\n" + "*" * 60_000 + "x",
        "My dictionary\n" + "\n".join(f"{word} a thing" for word in WORDS),
    ],
)
def test_a_text_list_reads_the_same_however_it_is_written(write, text):
    assert list(Lexicon(write("list.txt", text))) == WORDS


def test_words_that_look_like_a_total_or_a_header(write):
    assert "TOTAL" in Lexicon(write("a.csv", "cat,9\ndog,8\nzoo,7\ntotal,6"))
    assert "END" in Lexicon(write("b.txt", "cat a pet\ndog a larger pet\nend the finish"))
    unsorted = [a + b for a in "zyx" for b in "aeioubcd"]
    assert "WORD" not in Lexicon(write("c.txt", "\n".join(["word", *unsorted])))
    assert "WORD" in Lexicon(write("d.txt", "\n".join(["word", "words", *unsorted])))


def test_a_quote_that_is_never_closed_hides_no_words(write):
    rows = [f"{a}{b}\tsome kind of thing" for a in "abcdefgh" for b in "ijklmnop"]
    assert len(Lexicon(write("a.txt", "\n".join(['cat\t"a pet', *rows, 'foot\t12"'])))) == 66


def test_skipped_entries_are_counted_and_placed(write):
    lexicon = Lexicon(write("list.txt", "cat\na\ndon't\nCAT\ncafé\n" + "z" * 16 + "\nx-ray\n"))
    assert list(lexicon) == ["CAFE", "CAT"]
    assert lexicon.skipped == 5
    assert lexicon.notes == [
        "Accents without a tile of their own were read plain: É as E.",
        "Skipped 5 entries: 1 of one letter (first on line 2: 'a'); "
        '2 with a character that is on no tile (first on line 3: "don\'t"); '
        "1 repeated (first on line 4: 'CAT'); "
        "1 longer than 15 letters (first on line 6: 'zzzzzzzzzzzzzzzz').",
    ]


@pytest.mark.sanitized
@given(
    st.lists(st.lists(st.sampled_from([1, 1, 1, 2, 2, 63, 127]), max_size=5).map(bytes)),
    st.sampled_from([None, builds.UNCOMPILED]),
)
def test_sifting_agrees_with_a_set(entries, build):
    kept, skipped, start = set(), [[], [], [], []], 0
    for entry in entries:
        faults = [127 in entry, len(entry) == 1, len(entry) > 4, entry in kept]
        if any(faults):
            skipped[faults.index(True)].append(start)
        elif entry:
            kept.add(entry)
        start += len(entry) + 1
    words = bytearray(start + 1)
    sifter = builds.load("words", build).Sifter(end_to_end(entries), len(entries), 4, words)
    size = sifter.sift()
    assert words[:size] == end_to_end([b"", *sorted(kept)])
    assert sifter.counts() == [sum(len(word) == n for word in kept) for n in range(5)]
    assert sifter.refusals() == [(min(starts, default=0), len(starts)) for starts in skipped]


@pytest.mark.sanitized
@pytest.mark.parametrize("piece", [1, 7, 20])
def test_a_long_text_reads_the_same_in_pieces(monkeypatch, piece):
    words = ["öl", "", "cat", "été", "x\U0010ffff", "d|og", "[c]at", "çà", "a", "z" * 16]
    whole = Lexicon.from_words(words)
    monkeypatch.setattr(text_list, "_PIECE", piece)
    assert list(Lexicon.from_words(words)) == list(whole) == ["CA", "CAT", "DOG", "ETE", "OL"]
    entries = text_list.spell("\n".join(words), codec(Alphabet()), [])
    assert entries.notes[0].endswith("À as A, Ç as C, É as E, Ö as O.")
    assert [entries.place(n) for n in range(10)] == [on_line(*x) for x in enumerate(words)]


@pytest.mark.parametrize(
    ("tiles", "text", "letters"),
    [
        ("french", "cœur", "C O E U R"),
        ("german", "Größe", "G R Ö S S E"),
        ("spanish", "cañón", "C A Ñ O N"),
        ("spanish", "churrillo", "CH U RR I LL O"),
        ("catalan", "col·lència", "C O L·L E N C I A"),
        ("catalan", "qüestió", "QU E S T I O"),
        ("polish", "żółć", "Ż Ó Ł Ć"),
    ],
)
def test_accents_map_to_tiles(write, tiles, text, letters):
    alphabet = TileSet.load(tiles).alphabet
    assert alphabet.split(text) == letters.split()
    found = Lexicon(write("list.txt", text), alphabet=alphabet).match("?" * len(letters.split()))
    assert found == [letters.replace(" ", "")]


def test_spanish_lists_write_digits_for_the_long_tiles(write):
    path = write("list.txt", "123\nco1e\n2uvia\nca3o\n")
    lexicon = Lexicon(path, alphabet=TileSet.load("spanish").alphabet)
    assert list(lexicon) == ["CARRO", "COCHE", "LLUVIA"] and lexicon.match("????") == [
        "CARRO",
        "COCHE",
    ]


@pytest.mark.parametrize(
    ("tiles", "text", "encodings"),
    [
        ("french", "ÉTÉ ÉLÈVE ÇA", "cp1252 mac-roman cp850"),
        ("german", "ÄRGER ÖL ÜBEL", "cp1252 mac-roman cp850"),
        ("norwegian", "BLÅ ØL VÆR", "cp1252 mac-roman cp850"),
        ("polish", "SĄD ŚWIT ŹLE", "cp1250 iso8859-2 cp852"),
    ],
)
def test_short_lists_in_their_languages_code_pages(write, tiles, text, encodings):
    alphabet = TileSet.load(tiles).alphabet
    expected = list(Lexicon.from_words(text.split(), alphabet=alphabet))
    for encoding in encodings.split():
        path = write("list.txt", text.replace(" ", "\n").encode(encoding))
        assert list(Lexicon(path, alphabet=alphabet)) == expected, encoding


def test_a_code_page_that_puts_symbols_inside_words_is_not_chosen(write):
    alphabet = TileSet.load("catalan").alphabet
    words = [x + y for x in ("CANTÀR", "CAÇÀV", "TEMÉSS", "DORMÍ", "DEÏ") for y in ("EM", "EU")]
    path = write("list.txt", "\n".join(words).encode("cp850"))
    assert list(Lexicon(path, alphabet=alphabet)) == list(
        Lexicon.from_words(words, alphabet=alphabet)
    )


def test_tiles_under_a_german_header(write):
    tiles = TileSet.load(write("a.csv", "Buchstabe;Punkte;Anzahl\nA;1;5\nB;3;2\nJoker;0;2"))
    assert (tiles.alphabet.letters, tiles.counts) == (("A", "B"), (2, 5, 2))


def test_a_dawgs_letter_is_never_read_as_another(write):
    lexicon = Lexicon(write("a.dawg", dawg(["ÅL", "LA"], "ALÅ")), alphabet=Alphabet())
    assert list(lexicon) == ["LA"] and "letters Å" in lexicon.notes[0]


def test_more_words_on_a_line_are_mentioned(write):
    (note,) = Lexicon(write("list.txt", "cat dog\nemu\nfox,gnu\n")).notes
    assert "2 had more (first on line 1: 'cat dog')" in note


def test_a_changed_file_is_read_again(write):
    assert list(Lexicon(write("list.txt", "cat"))) == ["CAT"]
    assert list(Lexicon(write("list.txt", "dog"))) == ["DOG"]


GRAPHS = {"a.kwg": kwg(WORDS), "a.dawg": dawg(WORDS), "old.dawg": dawg(WORDS, version=0)}


@pytest.mark.parametrize("name", GRAPHS)
def test_word_graphs_are_read_by_suffix_or_by_content(write, name):
    assert list(Lexicon(write(name, GRAPHS[name]))) == WORDS
    assert list(Lexicon(write("unnamed", GRAPHS[name]))) == WORDS


def test_a_dawg_names_its_own_letters(write):
    path = write("a.dawg", dawg([["O", "|CH|", "O"]], ["O", "|CH|"]))
    assert Lexicon(path, alphabet=Alphabet(["C", "CH", "H", "O"])).match("???") == ["OCHO"]


@pytest.mark.parametrize("name", GRAPHS)
def test_every_truncation_is_refused(write, name):
    for size in range(len(GRAPHS[name])):
        with pytest.raises(FileFormatError, match=name):
            Lexicon(write(name, GRAPHS[name][:size]))


@pytest.mark.slow
@pytest.mark.parametrize("name", GRAPHS)
def test_damage_gives_words_or_a_clear_error(write, name):
    generator, refused = random.Random(1), 0
    for _ in range(150):
        data = bytearray(GRAPHS[name])
        data[generator.randrange(len(data))] = generator.choice([0, 1, 5, 64, 255])
        try:
            assert len(Lexicon(write(name, bytes(data)))) > 0
        except FileFormatError:
            refused += 1
    assert 0 < refused < 150


ROOT = (0, 0, 1, 1)


def doubling(levels, ends):
    return [ROOT] + [
        (x, ends, x == 2, 2 * n + 3 if n < levels - 1 else 0) for n in range(levels) for x in (1, 2)
    ]


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([ROOT, (1, 0, 1, 2), (2, 1, 1, 1)], "node 1: the word graph has a cycle"),
        (doubling(40, 1), "too many words"),
        (doubling(40, 0), "too many words"),
        ([ROOT, *((1, 1, 1, n) for n in range(2, 5000)), (1, 1, 1, 0)], "over 64 letters"),
        ([ROOT, (1, 0, 1, 2), (30, 1, 1, 0)], "tile 30, .* --tiles"),
    ],
)
def test_impossible_graphs(write, nodes, message):
    with pytest.raises(FileFormatError, match=message):
        Lexicon(write("a.kwg", kwg_bytes(nodes)))


@pytest.mark.parametrize("content", ["", "\n \n", "1\n2\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_files_without_words(write, content):
    with pytest.raises(FileFormatError, match=r"list\.txt"):
        Lexicon(write("list.txt", content))
