import pytest

from kibitz.core.tasks.parallel import paced


@pytest.mark.parametrize("threads", [1, 3])
def test_paced_pieces_cover_the_range_in_order(threads):
    pieces = list(paced(list, range(5, 5000), threads))
    assert [number for piece in pieces for number in piece] == list(range(5, 5000))
    assert len(pieces[0]) == 1 < max(map(len, pieces))
