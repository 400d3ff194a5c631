"""One thread's simulations: down the tree, the network or a playout, and the result back up."""

from cython import bint, cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import exp, f32, log
    from kibitz.core.kernels.machine import (
        ConstI32,
        I64Buffer,
        acquire,
        claim,
        f64,
        i32,
        i64,
        nanoseconds,
        u64,
        whole,
        zero_fields,
    )  # fmt: skip
    from kibitz.go.kernels.arrays import MoveInts, PointInts
    from kibitz.go.kernels.board.eyes import is_playable
    from kibitz.go.kernels.board.fast_board import PASS, FastBoard
    from kibitz.go.kernels.board.patterns import BLACK, BORDER, WHITE, sign_of
    from kibitz.go.kernels.network.network import Network
    from kibitz.go.kernels.playouts.playouts import MOST_MOVES, Playouts
    from kibitz.go.kernels.search.corrections import KEPT_A_MOVE, Corrections, group_of
    from kibitz.go.kernels.search.selection import RAVE, Selection
    from kibitz.go.kernels.search.tree import SIMULATIONS_LEFT, Tree

# How much of a simulation counts "as if played first".
NO_AMAF = declare(ConstI32, 0)
AMAF_POWER = declare(ConstI32, 1)  # the first n ** power of its n moves
AMAF_TO_CAPTURE = declare(ConstI32, 2)  # those before the first capture
AMAF_ALL = declare(ConstI32, 3)
AMAF_WEIGHTED = declare(ConstI32, 4)  # all, but k such moves get 1 / k of a playout each

DEEPEST = declare(ConstI32, 400)  # moves, in one descent of the tree
SYMMETRIES = declare(ConstI32, 8)  # of the board

# These simulations always have a playout, with no mercy rule, to show who owns what.
FIRST_IN_FULL = declare(ConstI32, 200)  # so many at the start of a search
EVERY_IN_FULL = declare(ConstI32, 8)  # and then one in so many

# How a game is counted. By territory, each stone that is played costs a point of area.
BY_AREA = declare(ConstI32, 0)
BY_TERRITORY = declare(ConstI32, 1)  # and the mover has an even chance to play one stone more
BY_LAST_POINTS = declare(ConstI32, 2)  # so late that a playout can tell who will
PLAYOUT_REACH = declare(ConstI32, 4)  # the points by which it may then differ from the network


@final
@cclass
class Worker:
    tree: Tree
    playouts: Playouts
    selection: Selection
    network: Network
    guided: bint
    corrects: bint
    corrections: Corrections
    expand_visits: f32  # the visits that a node has had when it gets children
    amaf: i32
    amaf_power: f64
    amaf_visits: f32  # beyond which a guided node's children are left alone, which spares threads
    apart: bint  # AMAF has statistics of its own, as RAVE needs
    network_share: f64  # of a result, where the network has judged; the rest is a playout's
    greed: f64  # the part of the reward that goes by the margin; a guided choice adds it instead
    temperature: f64
    mercy: i32  # a playout stops once a side gains so many stones; 0 for never
    begun: i64

    root: FastBoard
    komi: f64  # against Black's area at the root
    counting: i32
    placed: i32  # in this descent, Black's stones less White's
    black_barred: PointInts  # the depth until which a move may not be played
    white_barred: PointInts
    path: MoveInts
    groups: MoveInts  # of the path's positions, for the corrections
    depth: i32
    first_player: PointInts
    candidates: PointInts
    owners: I64Buffer

    def __init__(
        self, tree: Tree, playouts: Playouts, selection: Selection, network: Network | None,
        constants: dict[str, float],
    ) -> None:  # fmt: skip
        zero_fields(self)
        self.tree, self.playouts, self.selection = tree, playouts, selection
        if network is not None:
            self.network, self.guided = network, True
        self.expand_visits, self.network_share = constants["expand"], constants["network_share"]
        self.corrects = self.guided and self.network_share > 0
        if self.corrects:
            self.corrections = Corrections(constants["correction"])
        self.greed = 0 if self.guided else constants["greed"]
        self.amaf, self.apart = int(constants["amaf"]), selection.rule >= RAVE
        self.amaf_power, self.temperature = constants["amaf_power"], constants["temperature"]
        self.amaf_visits = 30 * selection.equivalence if self.guided else 1e30
        self.mercy = int(constants["mercy"] * playouts.board.size**2)

    def survey(self, root: FastBoard, count: i32, owners: I64Buffer) -> None:
        """Who owns what, by playouts alone."""
        self.playouts.stream.start(0)
        with nogil:
            for _ in range(count):
                self.playouts.begin(root)
                self.playouts.finish(0, MOST_MOVES)
                self.playouts.score()
                self.playouts.add_owners(owners)

    def set_terms(self, counting: i32, barred: dict[tuple[int, int], int]) -> None:
        """For the searches to come. `barred` has a depth for some players and points."""
        self.counting = counting
        for point in range(self.playouts.board.end):
            self.black_barred[point] = barred.get((BLACK, point), 0)
            self.white_barred[point] = barred.get((WHITE, point), 0)

    def begin(self, root: FastBoard, komi: f64, stream: u64, owners: I64Buffer) -> None:
        """Before a search. The root gets children if it has none."""
        self.root, self.komi, self.owners = root, komi, owners
        self.playouts.stream.start(stream)
        self.begun = 0
        if self.corrects:  # a tree that was kept is of the same game
            self.corrections.fade(KEPT_A_MOVE if self.tree.first[0] else 0)
        if not self.tree.first[0]:
            self.playouts.begin(root)
            self.depth = self.placed = 0
            self.expand(0)

    def run(self, deadline: i64) -> int:
        """Until the tree's allowance is spent, or the `nanoseconds` are up. Returns how many."""
        done: i64 = 0
        with nogil:
            while claim(self.tree.counters, SIMULATIONS_LEFT, -1) > 0:
                self.simulate()
                done += 1
                if deadline and nanoseconds() > deadline:
                    break
        return done

    def scripted_descent(self) -> list[int]:
        """With `scripted_playout`, a simulation whose playout the caller supplies."""
        self.descend()
        return self.playouts.latest()[0]

    def scripted_playout(self, moves: list[int], for_black: f32) -> None:
        for move in moves:
            self.playouts.play(move)
        self.back_up(for_black, 0)

    @cfunc
    @inline
    @nogil
    def simulate(self) -> void:
        """The chance and the lead are Black's."""
        share: f64 = self.network_share * self.descend()
        win: f64 = 0
        lead: f64 = 0
        if share:
            group: i32 = self.groups[self.depth]
            trust = self.corrections.trust(group)
            win = share * min(max(self.network.win - trust * self.corrections.wins[group], 0), 1)
            lead = share * (self.network.lead - trust * self.corrections.leads[group])
        if self.playouts.board.mover != BLACK:
            win, lead = share - win, -lead
        komi = self.komi_in_hand()
        unfinished: bint = self.counting != BY_AREA or self.playouts.board.passes < 2
        sampled: bint = self.begun < FIRST_IN_FULL or self.begun % EVERY_IN_FULL == 0
        self.begun += 1
        if self.counting == BY_LAST_POINTS:
            points: f64 = self.count_territory()
            if share:
                win, lead, share = win / share / 2, lead / share, 0.5
                points = min(max(points, lead - PLAYOUT_REACH), lead + PLAYOUT_REACH)
            win, lead = win + (1 - share) * self.reward(points), points + share * (lead - points)
        elif share < 1 or sampled:
            in_full: bint = self.mercy == 0 or sampled
            if unfinished:
                self.playouts.finish(whole(komi), MOST_MOVES if in_full else self.mercy)
            result: f64 = self.playouts.score() - komi
            if unfinished and in_full:
                self.playouts.add_owners(self.owners)
            win, lead = win + (1 - share) * self.reward(result), lead + (1 - share) * result
        self.back_up(win, lead)

    @cfunc
    @inline
    @nogil
    def komi_in_hand(self) -> f64:
        """Against Black's final area, from the position that the descent has reached."""
        if self.counting == BY_AREA:
            return self.komi
        return self.komi + self.placed + 0.5 * sign_of(self.playouts.board.mover)

    @cfunc
    @nogil
    def count_territory(self) -> f64:
        """Black's lead after a playout, in which a neutral point is worth nothing."""
        self.playouts.mark_start()
        self.playouts.finish(0, MOST_MOVES)
        area = self.playouts.score()
        self.playouts.add_owners(self.owners)
        return area - self.playouts.new_walls() - self.placed - self.komi

    @cfunc
    @inline
    @nogil
    def reward(self, lead: f64) -> f32:
        by_margin: f64 = 0.5 + 0.5 * lead / (max(lead, -lead) + self.root.size)
        return (1 - self.greed) * ((lead > 0) + 0.5 * (lead == 0)) + self.greed * by_margin

    @cfunc
    @nogil
    def descend(self) -> bint:
        """True if the network has judged the position where it stopped."""
        self.playouts.begin(self.root)
        node: i32 = 0
        self.depth = self.placed = 0
        self.tree.visits[0] += 1
        # Dead stones stay on the board in a game for territory, so the network judges its end too.
        resumes: bint = self.guided and self.counting != BY_AREA
        while self.depth < DEEPEST and (self.playouts.board.passes < 2 or node == 0 or resumes):
            if not acquire(self.tree.first, node):
                if self.tree.visits[node] <= self.expand_visits or not self.expand(node):
                    break
                if self.guided:
                    return True
            node = self.selection.choose(self.tree, node)
            self.tree.visits[node] += 1
            self.placed += sign_of(self.playouts.board.mover) * (self.tree.move[node] != PASS)
            self.playouts.play(self.tree.move[node])
            self.depth += 1
            self.path[self.depth] = node
            if self.corrects:
                self.groups[self.depth] = group_of(self.playouts.board)
        return False

    @cfunc
    @nogil
    def expand(self, node: i32) -> bint:
        """Its children are the moves that fill no eye, in a random order; or else a pass.

        The root always has a pass. With a network all nodes do, and unlikely moves are left out.
        """
        if not self.tree.may_expand(node, self.playouts.board.empty_count + 1):
            return False
        count = self.list_moves(self.playouts.board)
        if node == 0 or count == 0 or (self.guided and not self.is_barred(PASS)):
            self.candidates[count] = PASS
            count += 1
        if self.guided:
            count = self.apply_network(self.playouts.board, count, node == 0)
            self.tree.own_win[node] = 1 - self.network.win
            self.tree.own_lead[node] = -self.network.lead
        start = self.tree.reserve(count)
        if not start:
            return False
        for at in range(count):
            point = self.candidates[at]
            self.tree.reset(start + at, point, self.network.logits[point] if self.guided else 0)
        self.tree.adopt(node, start, count)
        return True

    @cfunc
    @inline
    @nogil
    def is_barred(self, point: i32) -> bint:
        black: bint = self.playouts.board.mover == BLACK
        return self.depth < (self.black_barred[point] if black else self.white_barred[point])

    @cfunc
    @inline
    @nogil
    def list_moves(self, board: FastBoard) -> i32:
        count: i32 = 0
        eyes, limit = self.playouts.rules.eyes, self.playouts.rules.eye_limit
        for at in range(board.empty_count):
            point = board.empties[at]
            if is_playable(board, point, eyes, limit) and not self.is_barred(point):
                place: i32 = self.playouts.stream.below(count + 1)
                self.candidates[count] = self.candidates[place]
                self.candidates[place] = point
                count += 1
        return count

    @cfunc
    @inline
    @nogil
    def apply_network(self, board: FastBoard, count: i32, at_root: bint) -> i32:
        """Judge the position, and turn the moves' logits into priors. Returns those kept."""
        symmetry: i32 = 0 if at_root else self.playouts.stream.below(SYMMETRIES)
        self.network.evaluate(board, self.komi_in_hand(), symmetry, SYMMETRIES if at_root else 1)
        highest: f32 = -1e30
        for at in range(count):
            highest = max(highest, self.network.logits[self.candidates[at]])
        total: f64 = 0
        kept: i32 = 0
        for at in range(count):
            point = self.candidates[at]
            weight = exp((self.network.logits[point] - highest) / self.temperature)
            self.network.logits[point], self.candidates[kept] = weight, point
            total += weight
            kept += at_root or point == PASS or not weight < 1e-3
        for at in range(kept):
            point = self.candidates[at]
            self.network.logits[point] = self.network.logits[point] / total
        return kept

    @cfunc
    @inline
    @nogil
    def horizon(self) -> i32:
        if self.amaf == AMAF_POWER:
            return whole(exp(self.amaf_power * log(self.playouts.length)) + 1e-9)
        if self.amaf == AMAF_TO_CAPTURE:
            return self.playouts.first_capture
        return self.playouts.length if self.amaf != NO_AMAF else 0

    @cfunc
    @nogil
    def back_up(self, for_black: f32, lead: f32) -> void:
        """Walks back through the moves, so `first_player` is as seen from the node in hand."""
        horizon = self.horizon()
        if horizon:
            for point in range(self.root.end):
                self.first_player[point] = 0
        for depth in range(horizon - 1, self.depth - 1, -1):
            self.first_player[self.playouts.moves[depth]] = self.root.mover ^ BORDER * (depth & 1)
        for depth in range(self.depth - 1, -1, -1):
            player = self.root.mover ^ BORDER * (depth & 1)
            reward: f32 = for_black if player == BLACK else 1 - for_black
            node: i32 = self.path[depth + 1]
            points: f32 = lead if player == BLACK else -lead
            self.tree.wins[node] += reward
            self.tree.leads[node] += points
            if self.corrects and depth + 1 < self.depth:
                self.corrections.learn(
                    self.groups[depth + 1], self.tree.visits[node],
                    reward - self.tree.own_win[node], points - self.tree.own_lead[node],
                )  # fmt: skip
            if depth < horizon:
                self.first_player[self.playouts.moves[depth]] = player
                if self.tree.visits[self.path[depth]] < self.amaf_visits:
                    self.credit_siblings(depth, player, reward)
        self.tree.wins[0] += 1 - for_black if self.root.mover == BLACK else for_black
        self.tree.leads[0] += -lead if self.root.mover == BLACK else lead

    @cfunc
    @inline
    @nogil
    def credit_siblings(self, depth: i32, player: i32, reward: f32) -> void:
        """Only a node's children are counted, so only moves that were legal there.

        Every playout ends in passes, so a pass counts only where it was chosen.
        """
        first = self.tree.first[self.path[depth]]
        end = first + self.tree.width(self.path[depth])
        self.first_player[PASS] = player * (self.playouts.moves[depth] == PASS)
        if not self.apart:
            self.first_player[self.playouts.moves[depth]] = 0  # it has had its playout
        sharers: i32 = 0
        if self.amaf == AMAF_WEIGHTED:
            for node in range(first, end):
                sharers += self.first_player[self.tree.move[node]] == player
        share: f32 = 1.0 / max(sharers, 1)
        for node in range(first, end):
            counts: f32 = share * (self.first_player[self.tree.move[node]] == player)
            if self.apart:
                self.tree.amaf_visits[node] += counts
                self.tree.amaf_wins[node] += counts * reward
            else:
                self.tree.visits[node] += counts
                self.tree.wins[node] += counts * reward
        self.first_player[self.playouts.moves[depth]] = player
