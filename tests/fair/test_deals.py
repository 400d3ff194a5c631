import json
import os
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest

from kibitz.core import FileFormatError
from kibitz.fair import Dealer, HostKey, ProtocolError, Seat, audit, verify
from kibitz.fair.deals.keys import sign
from kibitz.fair.deals.messages import digest, unsigned

KEY = HostKey("11" * 32)
ITEMS = [*"AAABBCDEFGHIJKLMNOPQ", "Ż", "e\u0301"]
VECTORS = Path(__file__).parents[2] / "docs" / "vectors"


class Table:
    """A host and two players, whose messages all pass through JSON."""

    def __init__(self, items=ITEMS, moves=20):
        self.seats = {name: Seat(name, moves) for name in ("ann", "bob")}
        self.dealer = Dealer(items, {name: x.commitment for name, x in self.seats.items()}, KEY)
        for seat in self.seats.values():
            seat.join(wire(self.dealer.header), items=items, host_key=KEY.public)

    def fix(self, name, draw=0, **spent):
        asked = self.seats[name].ask(**spent) if name else {}
        messages = wire(self.dealer.fix(name, draw=draw, **asked))
        return {name: seat.release(messages[name]) for name, seat in self.seats.items()}

    def move(self, name, draw=0, **spent):
        slip = wire(self.dealer.draw(self.fix(name, draw, **spent)))
        for seat in [self.seats[name]] if name else self.seats.values():
            seat.take(slip)
        return slip["items"]

    def play(self):
        ann, bob = self.move("ann", 5), self.move("bob", 5)
        self.move("ann", 2, play=ann[:2])
        self.move("bob", exchange=bob[:3])
        self.move(None, 1)
        self.move("ann", 1, discard=ann[2:3])
        return self

    def receipts(self):
        return [seat.receipts() for seat in self.seats.values()]


def wire(message):
    return json.loads(json.dumps(message))


@pytest.fixture
def table():
    return Table().play()


def test_an_honest_deal_verifies_and_says_what_it_could_not_check(table):
    record = table.dealer.finish()
    result = verify(record, table.receipts(), KEY.public.upper())
    assert result and (result.steps, result.unchecked) == (6, [])
    assert ["receipts" in x for x in verify(record).unchecked] == [True, False]
    assert "'bob'" in verify(record, table.receipts()[0], KEY.public).unchecked[0]
    for name, seat in table.seats.items():
        assert seat.hand == table.dealer.hand(name) and len(seat.hand) == 5


def test_items_are_conserved(table):
    gone = [
        x
        for s in table.dealer.state()["steps"]
        for x in s["receipt"]["play"] + s["hidden"]["discard"]
    ]
    table.move(None, len(table.dealer))
    held = [x for seat in ("ann", "bob", None) for x in table.dealer.hand(seat)]
    assert Counter(held + gone) == Counter(ITEMS)


@pytest.mark.slow
def test_the_draws_pass_the_auditor():
    assert audit([Table("ABCD", 1).move("ann", 4) for _ in range(400)], "ABCD")


def test_nothing_hidden_reaches_another_player():
    table = Table([f"item-{n}-" for n in range(30)])
    secrets = table.move("bob", 5)
    secrets += table.move("bob", exchange=secrets[:2])
    seen = json.dumps(table.seats["ann"].state()["moves"])
    assert not any(x in seen for x in [*secrets, table.dealer.state()["secret"], "salt"])


def changes(value, path=()):
    """Every way to alter one place of a document."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            without = deepcopy(value)
            del without[key]
            yield (*path, key), without
            for place, inner in changes(value[key], (*path, key)):
                changed = deepcopy(value)
                changed[key] = inner
                yield place, changed
        yield path, {**value, "more": 1} if isinstance(value, dict) else [*value, "A"]
    elif isinstance(value, str):
        yield path, value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        yield path, (value or 0) + 1
    yield path, 1.5


@pytest.mark.slow
def test_any_single_change_is_caught_at_its_step(table):
    record = table.dealer.finish()
    tried = 0
    for path, changed in changes(record):
        if path and path[0] not in ("format", "version"):
            result = verify(changed)
            tried += 1
            assert not result, path
            if path[0] == "steps" and len(path) > 1:
                assert result.step == path[1] + 1, (path, result.error)
    assert tried > 400


def test_reordered_and_added_steps_are_caught(table):
    record = table.dealer.finish()
    a, b, c, d, e, f = record["steps"]
    for steps, wrong in (
        ([a, b, d, c, e, f], 3),
        ([a, b, b, c, d, e, f], 3),
        ([a, b, c, d, e, f, f], 7),
    ):
        assert verify({**record, "steps": steps}).error.startswith(f"step {wrong}:")


def test_a_swapped_secret_is_caught_even_if_signed(table):
    record = table.dealer.finish()
    record["ending"] = sign(KEY, "ending", unsigned(record["ending"]) | {"secret": "0" * 64})
    assert "the secret: it is not the one" in verify(record).error


def test_a_record_forged_afresh_is_caught_by_receipts_or_by_the_key(table):
    real = table.dealer.finish()
    commitments = {x["name"]: x["commitment"] for x in real["header"]["seats"]}
    for key in KEY, HostKey():
        forger = Dealer(ITEMS, commitments, key, real["header"]["game"])
        for step in real["steps"][:2]:
            forger.fix(step["receipt"]["seat"], draw=5)
            forger.draw(dict(zip(commitments, step["links"], strict=True)))
        forged = forger.finish()
        assert verify(forged) and verify(forged).unchecked
        assert "differ in" in verify(forged, table.receipts()[0]).error
        assert bool(verify(forged, host_key=KEY.public)) == (key is KEY)


def test_a_host_that_rewinds_is_caught_by_receipts():
    table = Table()
    table.move("ann", 5)
    before = table.dealer.state()
    links = table.fix("bob", 5)
    cut_short = Dealer.restore(before, KEY).finish()
    assert verify(cut_short, table.receipts()).error.startswith("step 2: it is missing")
    again = Dealer.restore(before, KEY)
    messages = again.fix("bob", draw=6)
    with pytest.raises(ProtocolError, match="receipt 2 is where 3 is due"):
        table.seats["ann"].release(messages["ann"])
    again.draw(links)
    assert "step 2: 'ann' was given another" in verify(again.finish(), table.receipts()).error


def test_a_host_that_hands_out_other_items_is_caught_by_receipts():
    table = Table()
    slip = table.dealer.draw(table.fix("ann", 2))
    table.seats["ann"].take(sign(KEY, "slip", unsigned(slip) | {"items": ["Q", "Q"]}))
    with pytest.raises(ProtocolError, match="two draws"):
        table.seats["ann"].take(slip)
    assert "step 1: 'ann' was dealt 'Q Q'" in verify(table.dealer.finish(), table.receipts()).error


def test_a_signed_move_that_spends_what_is_not_held_is_caught():
    table = Table()
    record = Dealer.restore(table.dealer.state(), KEY)
    record.fix("ann")
    record = record.finish()
    receipt = sign(KEY, "receipt", unsigned(record["steps"][0]["receipt"]) | {"play": ["Q"]})
    record["steps"][0]["receipt"] = receipt
    ending = unsigned(record["ending"]) | {"previous": digest("receipt", unsigned(receipt))}
    record["ending"] = sign(KEY, "ending", ending)
    assert verify(record).error == "step 1: 'ann' spends what it does not hold: 'Q'"


def test_a_player_cannot_frame_the_host(table):
    receipts = table.receipts()[0]
    receipts["moves"][0]["slip"]["items"][0] = "?"
    with pytest.raises(FileFormatError, match="no evidence: the slip"):
        verify(table.dealer.finish(), receipts)
    seat = Seat("ann")
    seat.join(Dealer(ITEMS, {"ann": seat.commitment}, HostKey()).header)
    with pytest.raises(FileFormatError, match="not signed with the host's key"):
        verify(table.dealer.finish(), seat.receipts(), KEY.public)
    receipts["moves"] = []
    assert "stop before step 1" in verify(table.dealer.finish(), receipts).unchecked[0]


def test_a_seat_releases_no_link_for_a_move_that_it_did_not_ask_for(table):
    ann = table.seats["ann"]
    messages = table.dealer.fix("ann", exchange=ann.hand[:1])
    with pytest.raises(ProtocolError, match="not the move that this seat asked for"):
        ann.release(messages["ann"])
    ann.ask(exchange=ann.hand[:1])
    assert ann.release(messages["ann"]) == ann.release(table.dealer.waiting["ann"])


def test_a_seat_checks_the_header_and_its_own_limit():
    seat, other = Seat("ann"), Table(moves=1)
    header = Dealer("AB", {"ann": seat.commitment}, KEY).header
    for offered, expected, cause in (
        (other.dealer.header, {}, "does not seat"),
        (header, {"items": "AA"}, "items"),
        (header, {"host_key": HostKey().public}, "another key"),
        (header | {"items": ["A"]}, {}, "not what the host signed"),
    ):
        with pytest.raises(ProtocolError, match=cause):
            seat.join(offered, **expected)
    seat.join(header)
    with pytest.raises(ProtocolError, match="another deal"):
        seat.join(Dealer("AB", {"ann": seat.commitment}, KEY).header)
    other.move("ann", 1)
    with pytest.raises(ProtocolError, match="made for 1 move"):
        other.move("ann", 1)


def test_a_refused_call_changes_nothing_and_there_is_no_undo(table):
    dealer = table.dealer

    def refused(call, cause):
        before = dealer.state()
        with pytest.raises(ProtocolError, match=cause):
            call()
        assert dealer.state() == before

    refused(lambda: dealer.fix("ann", draw=99), "cannot draw 99")
    refused(lambda: dealer.fix("ann", draw=-1), "draw must be")
    refused(lambda: dealer.fix("ann", play=[*dealer.hand("ann"), "?"]), "does not hold")
    refused(lambda: dealer.fix("eve", draw=1), "no seat")
    refused(lambda: dealer.draw({}), "no move is waiting")
    links = table.fix("ann", 1)
    refused(lambda: dealer.fix("ann", draw=2), "still waits")
    refused(lambda: dealer.draw({"ann": links["ann"]}), "'bob' is missing")
    refused(lambda: dealer.draw(links | {"bob": "0" * 64}), "not the next in its chain")
    table.seats["ann"].take(dealer.draw(links))
    assert verify(dealer.finish(), table.receipts())
    refused(lambda: dealer.fix("ann"), "finished")


def test_a_deal_that_stalls_still_has_a_record(table):
    table.fix("bob", 1)
    result = verify(table.dealer.finish(), table.receipts(), KEY.public)
    assert result.steps == 6 and "Step 7 was never drawn" in result.unchecked[0]


def test_both_sides_go_on_after_a_restart(table):
    links = table.fix("bob", exchange=table.seats["bob"].hand[:1])
    table.dealer = Dealer.restore(wire(table.dealer.state()), KEY)
    table.seats = {name: Seat.restore(wire(seat.state())) for name, seat in table.seats.items()}
    assert {name: x.release(table.dealer.waiting[name]) for name, x in table.seats.items()} == links
    table.dealer.draw(links)
    table.seats["bob"].take(table.dealer.slip(7))
    table.move("bob", 1, play=table.seats["bob"].hand)
    assert verify(table.dealer.finish(), table.receipts(), KEY.public).unchecked == []
    with pytest.raises(ProtocolError, match="finished"):
        Dealer.restore(table.dealer.state(), KEY).fix("ann")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_that_was_saved_again_still_verifies(table, write, encoding):
    text = json.dumps(table.dealer.finish(), indent=1, ensure_ascii=False, sort_keys=True)
    assert verify(write("record.json", text.replace("\n", "\r\n").encode(encoding)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "line 1: not JSON"),
        ("[" * 100_000, "nested"),
        ("[]", "not a kibitz-record"),
        ('{"format": "kibitz-record", "version": 2}', "version is '2'"),
        ('{"format": "kibitz-record", "version": 1, "version": 1}', "twice"),
    ],
    ids=range(5),
)
def test_what_is_no_record_is_bad_input(write, content, cause):
    with pytest.raises(FileFormatError, match=cause):
        verify(write("record.json", content))


def test_a_key_file_is_private_and_is_kept(tmp_path):
    path = tmp_path / "host.key"
    assert HostKey.open(path).public == HostKey.open(path).public
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


def test_the_published_vectors_hold():
    """They were stored with version 1, and every later release must agree with them."""
    record = json.loads((VECTORS / "record.json").read_text("utf-8"))
    key = HostKey("01" * 32)
    assert verify(record, VECTORS / "receipts.json", key.public)
    assert sign(key, "header", unsigned(record["header"])) == record["header"]
    for case in json.loads((VECTORS / "wrong.json").read_text("utf-8")):
        result = verify(case["record"], VECTORS / "receipts.json")
        assert (result.verdict, result.step) == ("fail", case["step"]), case["fault"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"draw": True}, "step.receipt.draw must be a whole number, 0 or more, not 'True'"),
        ({"draw": "5"}, "step.receipt.draw must be a whole number"),
        ({"draw": 1 << 53}, "step.receipt.draw must be a whole number"),
        ({"note": "\ud800"}, "step.receipt.note must be text"),
        ({"seat": 1}, "step.receipt.seat must be text"),
        ({"play": ["A", None]}, "step.receipt.play[1] must be text"),
        ({"play": ("A",)}, "step.receipt.play must be a list"),
        ({"hidden": "0" * 64 + "\n"}, "step.receipt.hidden must be 64 hex digits"),
        ({"more\x1b": 1}, r"step.receipt has an unknown field, 'more\x1b'"),
    ],
    ids=range(9),
)
def test_a_field_of_the_wrong_shape_is_named(change, cause):
    record = json.loads((VECTORS / "record.json").read_text("utf-8"))
    record["steps"][0]["receipt"].update(change)
    assert cause in verify(record).error
