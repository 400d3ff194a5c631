// The rows of a score sheet, and the one in view. The server plays them out, as a tree; node 0 is the start.

export class Variations {
  constructor(data) {
    Object.assign(this, data);
  }

  static from(cgp, { mover = 0, rows = [], names = ["Player 1", "Player 2"], players = null, header = [], lexicon = null, played_with = null, linked = false } = {}) {
    const tree = new Variations({ nodes: [{ parent: null, cgp, mover }], at: 0, names, players, header, lexicon, played_with, linked });
    rows.forEach((row, parent) => tree.visit(tree.nodes.push({ ...row, parent }) - 1));
    return tree;
  }

  get node() {
    return this.nodes[this.at];
  }

  // What the server needs to play every line.
  get form() {
    const { nodes: [{ cgp, mover }, ...rest], lexicon, names, players, header, played_with } = this;
    const lines = rest.map(({ line, parent }) => ({ ...line, after: parent }));
    return { cgp, mover, lexicon, names, players, header, played_with, lines };
  }

  // An earlier node that has the same move as this one, in the same place.
  twinOf(index) {
    const gist = (node) => [node.line.kind, node.line.seat, node.line.move].join();
    return this.children(this.nodes[index].parent).find((child) => child !== index && gist(this.nodes[child]) === gist(this.nodes[index]));
  }

  visit(index) {
    this.at = index;
    if (index) this.nodes[this.node.parent].next = index;
  }

  children(index) {
    return [...this.nodes.keys()].filter((child) => this.nodes[child].parent === index);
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
