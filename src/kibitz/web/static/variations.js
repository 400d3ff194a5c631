// A game with its variations, as plain data. Node 0 is the start; each other is a row of a score sheet.

export class Variations {
  constructor(data) {
    Object.assign(this, data);
  }

  static from(cgp, { mover = 0, rows = [], names = ["Player 1", "Player 2"], lexicon = null, played_with = null, linked = false } = {}) {
    const tree = new Variations({ nodes: [{ parent: null, cgp, mover }], at: 0, names, lexicon, played_with, linked });
    rows.forEach((row) => tree.add(row));
    return tree;
  }

  get node() {
    return this.nodes[this.at];
  }

  // The same line again amends the node that it made before.
  add(row) {
    const gist = ({ kind, seat, move }) => [kind, seat, move].join();
    const twin = this.children(this.at).find((child) => gist(this.nodes[child].line) === gist(row.line));
    if (twin) this.nodes[twin].line = { ...row.line, notes: this.nodes[twin].line.notes };
    this.visit(twin ?? this.nodes.push({ ...row, parent: this.at }) - 1);
  }

  visit(index) {
    this.at = index;
    if (index) this.nodes[this.node.parent].next = index;
  }

  children(index) {
    return [...this.nodes.keys()].filter((child) => this.nodes[child].parent === index);
  }

  // The last nodes of the lines that go through one.
  ends(index) {
    const children = this.children(index);
    return children.length ? children.flatMap((child) => this.ends(child)) : [index];
  }

  // From the start to a node, without the start.
  path(index = this.at) {
    return index ? [...this.path(this.nodes[index].parent), index] : [];
  }

  // The path through the node in hand, to where it last led.
  line() {
    let end = this.at;
    while (this.nodes[end].next) end = this.nodes[end].next;
    return this.path(end);
  }

  step(count) {
    const line = [0, ...this.line()];
    this.visit(line[Math.min(Math.max(line.indexOf(this.at) + count, 0), line.length - 1)]);
  }
}
