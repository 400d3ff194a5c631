import hashlib
import re
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.core import InputError
from kibitz.core.native import builds
from kibitz.core.tasks.progress import silent
from kibitz.words import Alphabet, LetterError, Lexicon, sources
from kibitz.words.lexicon import tables_of
from kibitz.words.word_tables import build_graph, open_graph
from kibitz.words.wordlist import Entries, end_to_end, sift

pytestmark = pytest.mark.sanitized

word_sets = st.sets(st.text("ABCD", min_size=2, max_size=7), min_size=1, max_size=40)


def test_enable_ships_whole(enable):
    content = sources.named("enable").content()
    digest = "3f16130220645692ed49c7134e24a18504c2ca55b3c012f7290e3e77c63b1a89"
    assert hashlib.sha256(content).hexdigest() == digest
    assert list(enable) == [word for word in content.decode().upper().split() if len(word) <= 15]
    assert len(enable) == 168_551


def test_enables_graph_has_28_roots_and_is_under_10_mb(enable):
    facts, arrays = tables_of(enable)
    assert sum(map(len, facts["roots"])) == 28
    assert arrays["graph"].nbytes < 10_000_000


def test_searches_in_enable(enable):
    assert enable.anagram("ortsa") == ["RATOS", "ROAST", "ROTAS", "TAROS", "TORAS"]
    assert enable.match("[a-c]?[^aeiou]x") == ["CALX"]
    assert enable.hooks("care") == (["S"], ["D", "R", "S", "T", "X"])
    assert [word in enable for word in ("Cat", "QI", "c4t", "", 3)] == [True] + [False] * 4


@given(word_sets, st.text("ABCD?", min_size=1, max_size=7), st.booleans())
def test_anagrams_agree_with_counting(words, rack, sub):
    expected = [
        word
        for word in sorted(words, key=lambda word: (-len(word), word))
        if (Counter(word) - Counter(rack)).total() <= rack.count("?")
        and (len(word) <= len(rack) if sub else len(word) == len(rack))
    ]
    assert Lexicon.from_words(words).anagram(rack, sub=sub) == expected


@given(
    word_sets,
    st.lists(st.sampled_from([*"ABC?**", "[AB]", "[^A]", "[B-D]"]), min_size=1, max_size=6),
)
def test_patterns_agree_with_regular_expressions(words, parts):
    pattern = "".join(parts)
    regex = re.compile(pattern.replace("?", ".").replace("*", ".*"))
    assert Lexicon.from_words(words).match(pattern) == sorted(filter(regex.fullmatch, words))


def arcs(graph, node):
    return [
        (graph.letter(x), graph.target(x))
        for x in range(graph.arcs_start(node), graph.arcs_end(node))
    ]


def paths(graph, node):
    below = {bytes([x]) + rest for x, child in arcs(graph, node) for rest in paths(graph, child)}
    return frozenset(below | ({b""} if graph.may_end(node, 0) else set()))


@given(word_sets, st.sampled_from([None, builds.UNCOMPILED]), st.integers(0, 2))
def test_the_graph_holds_every_order_and_is_minimal(words, build, spacing):
    codes = sorted(bytes(ord(x) - 64 for x in word) for word in words)
    listed = sift(Entries(end_to_end(codes), str, []), 7, "")
    tables = build_graph(builds.load("words", build), listed, spacing, silent)
    graph = open_graph(builds.load("words", builds.UNCOMPILED), tables)
    nodes = set()
    for direction, roots in enumerate(tables.facts["roots"]):
        for turn, root in enumerate(roots, 2):
            ordered = [word[::-1] if direction else word for word in codes if len(word) >= turn]
            assert paths(graph, root) == {word[:turn][::-1] + word[turn:] for word in ordered}
            nodes.add(root)
    while more := {child for node in nodes for _, child in arcs(graph, node)} - nodes:
        nodes |= more
    assert len({paths(graph, node) for node in nodes}) == len(nodes)
    for node in nodes:
        assert graph.endings(node) == sum({1 << len(path) for path in paths(graph, node)})


def test_words_of_up_to_21_letters():
    words = [stem * 20 + end for stem in "AB" for end in ("", "A", "B", "C", "D")] + ["A" * 19]
    lexicon = Lexicon.from_words([*words, "A" * 22], max_length=21)
    assert list(lexicon) == sorted(words)
    assert "B" * 19 not in lexicon


def test_long_letters_count_as_one():
    lexicon = Lexicon.from_words(["ocho", "O[C]HO"], alphabet=Alphabet(["C", "CH", "H", "O"]))
    assert lexicon.match("???") == lexicon.match("????") == lexicon.anagram("OOC|H") == ["OCHO"]
    assert lexicon.hooks("OO") == ([], [])
    assert lexicon.hooks("CHO").front == ["O"]


def test_an_anagram_does_not_depend_on_the_order_of_long_letters_parts():
    lexicon = Lexicon.from_words(["raro", "perro"], alphabet=Alphabet([*"AEOPR", "RR"]))
    assert lexicon.anagram("aorr") == lexicon.anagram("raro") == ["RARO"]
    assert lexicon.anagram("repor") == lexicon.anagram("eop[rr]") == ["PERRO"]
    assert lexicon.anagram("p e r r o") == []


def test_many_stars_are_quick(enable):
    assert enable.match("*?" * 15 + "*" * 100 + "Q") == []


@pytest.mark.parametrize("pattern", ["", "A[BC", "[]", "[Z-A]", "[A-]", "C4T", "[A4]", "A" * 501])
def test_bad_patterns(enable, pattern):
    with pytest.raises(InputError):
        enable.match(pattern)


def test_a_strange_letter_is_placed(enable):
    with pytest.raises(LetterError, match="tile 2: 'ж'"):
        enable.anagram("aжb")


@pytest.mark.parametrize("letters", [[], ["A", "a"], ["A", "1"], ["A", "?"], ["字"]])
def test_bad_alphabets(letters):
    with pytest.raises(LetterError):
        Alphabet(letters)


@given(
    st.sets(st.text("ABCD", min_size=2, max_size=5), min_size=1, max_size=30),
    st.lists(st.sampled_from([*"ABC?", "[AB]", "[^A]", "[B-C]", "[AD]"]), min_size=1, max_size=5),
    st.sampled_from(["all", "sub", "star"]),
)
def test_anagrams_with_sets_agree_with_trying_every_order(words, parts, mode):
    def fits(word):
        tiles = parts + ["?"] * (len(word) - len(parts) if mode == "star" else 0)
        orders = permutations(tiles, len(word) if mode == "sub" else None)
        return any(re.fullmatch("".join(x).replace("?", "."), word) for x in set(orders))

    letters = "".join(parts) + ("*" if mode == "star" else "")
    found = Lexicon.from_words(words).anagram(letters, sub=mode == "sub")
    assert found == sorted(filter(fits, words), key=lambda word: (-len(word), word))


def test_searches_by_length():
    words = Lexicon.from_words(["AT", "CAT", "CATS", "SCANT", "DOGS"])
    assert words.anagram("STAC", length=3) == ["CAT"]
    assert words.anagram("STAC", length=range(3, 9)) == ["CATS", "CAT"]
    assert words.anagram("TAC*", length=range(4, 6)) == ["SCANT", "CATS"]
    assert words.match("*S*", length=4) == ["CATS", "DOGS"]
    with pytest.raises(InputError, match=r"add \? or \*"):
        words.anagram("TAC", length=4)
    with pytest.raises(InputError, match="every word"):
        words.anagram("TAC*", sub=True)


def test_a_set_leaves_long_tiles_as_they_are():
    words = Lexicon.from_words(["OCHO", "OCA"], alphabet=Alphabet(["A", "C", "CH", "H", "O"]))
    assert words.anagram("HOC[AO]") == words.anagram("[CH]O[AO]") == ["OCHO"]
    assert words.anagram("O[^H][AO]") == ["OCA", "OCHO"]
