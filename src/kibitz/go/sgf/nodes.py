"""The main line of a file's first game, as properties. sgfmill reads and writes the syntax."""

import re
from collections.abc import Iterable

from sgfmill import sgf_grammar

from kibitz.core.errors import FileFormatError, quoted
from kibitz.core.io.text import decode_with_doubt

Node = dict[str, list[str]]
_ENCODING = re.compile(rb"(?<![A-Za-z])CA\s*\[\s*([\w.:-]{1,30})\s*\]")
_CODE_PAGES = ("gb18030", "cp949", "cp932", "big5hkscs", "cp1252", "cp1251")
# Some servers leave out the first semicolon.
_START = re.compile(r"\(\s*;|\A\s*\((?=\s*[A-Z][A-Za-z]*\s*\[)")
_SMALL_MOVE = re.compile(r";\s*[bw]\[")  # sgfmill drops the lower-case letters of a name


def main_line(content: bytes, name: str) -> tuple[list[Node], list[str]]:
    """With warnings. It is decoded first, as the second byte of a character may be a bracket."""
    named = _ENCODING.search(content)
    declared = named[1].decode() if named else None
    text, doubt = decode_with_doubt(content, name, _CODE_PAGES, declared=declared, mixed=True)
    text = _SMALL_MOVE.sub(lambda move: move[0].upper(), text)
    if not (start := _START.search(text)):
        raise FileFormatError(f"{name}: this is not an SGF file, which starts with (;")
    data = f"(;{text[start.end() :]}".encode()
    tokens, end = sgf_grammar.tokenise(data)
    first_end = tokens.index(("D", b")")) if ("D", b")") in tokens else len(tokens)
    try:
        tree = sgf_grammar.parse_sgf_game(data)
    except ValueError as error:
        cause, place = str(error), name
        if cause.startswith("unexpected end"):
            rest = data[end:].decode().lstrip()
            line = text.count("\n") - rest.count("\n") + 1
            cut = not rest or rest.startswith("[")
            cause = "the file is cut short" if cut else f"{quoted(rest[:20])} is not SGF"
            place = f"{name}, line {line}"
        else:
            first_end = min(first_end, _first_misfit(tokens))
        moves = sum(token in (("I", b"B"), ("I", b"W")) for token in tokens[:first_end])
        near = f"at or after move {moves}" if moves else "before the first move"
        raise FileFormatError(f"{place}, {near}: {cause}") from None
    sequence = list(tree.sequence)
    while tree.children:
        tree = tree.children[0]
        sequence += tree.sequence
    warnings = [doubt] if doubt else []
    if data[end:].lstrip().startswith(b";"):
        warnings.append("a bracket ends the game, but more nodes follow it")
    return [
        {key: [sgf_grammar.simpletext_value(x).decode().strip() for x in values]
         for key, values in node.items()}
        for node in sequence
    ], warnings  # fmt: skip


def first(nodes: list[Node], key: str) -> str:
    return next((node[key][0] for node in nodes if key in node), "")


def _first_misfit(tokens: list[tuple[str, bytes]]) -> int:
    """sgfmill does not say where a name lacks its value, or a value its name."""
    kinds = "".join(kind for kind, _ in tokens)
    return misfit.end() - 1 if (misfit := re.search("I[ID]|DV", kinds)) else len(tokens)


def serialised(nodes: Iterable[Node]) -> str:
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [
        {key: [sgf_grammar.escape_text(x.encode(errors="replace")) for x in values]
         for key, values in node.items() if values}
        for node in nodes
    ]  # fmt: skip
    return str(sgf_grammar.serialise_game_tree(tree).decode())
