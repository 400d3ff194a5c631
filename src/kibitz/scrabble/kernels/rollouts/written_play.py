"""Self-play that writes a record of each turn."""

from cython import cclass, cfunc, compiled, final, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import i32
    from kibitz.scrabble.kernels.rollouts.self_play import SelfPlay
    from kibitz.scrabble.kernels.rollouts.turn_writer import TurnWriter


@final
@cclass
class WrittenPlay(SelfPlay):
    writer: TurnWriter

    def write_to(self, writer: TurnWriter) -> None:
        """It must have room for the longest game. Each game writes over the one before."""
        self.writer = writer

    @cfunc
    @nogil
    def choose(self, seat: i32, other_rack: i32) -> void:
        SelfPlay.choose(self, seat, other_rack)
        if not self.turns:
            self.writer.restart()
        play = self.search.ranking.play(0)
        lead: i32 = self.scores[seat] - self.scores[1 - seat]
        self.writer.write(self.turns, self.search.rack, play, self.search.ranking.score(0), lead)
        self.writer.lay(play)
