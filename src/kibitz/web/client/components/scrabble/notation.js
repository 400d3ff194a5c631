// Tiles and moves, as GCG writes them. A square is "row,column", from 0.

export const FULL_RACK = 7;
export const tilesOf = (text) => (text.match(/\[.*?\]|./gu) ?? []).map((tile) => tile.replace(/[[\]]/g, ""));
export const spelled = (tile) => ([...tile].length > 1 ? `[${tile}]` : tile);
export const isBlank = (tile) => tile !== tile.toUpperCase();
export const columnName = (column) => String.fromCharCode(65 + column);

export const boardOf = (cgp) => cgp.split(" ")[0].split("/").map((row) => tilesOf(row.replace(/\d+/g, (count) => ".".repeat(count))));

function squaresOf(move) {
  const found = /^(?:(\d+)([A-Z])|([A-Z])(\d+)) +(\S+)/i.exec(move?.trim() ?? "");
  if (!found) return [];
  const row = (found[1] ?? found[4]) - 1;
  const column = (found[2] ?? found[3]).toUpperCase().charCodeAt(0) - 65;
  return tilesOf(found[5].replace(/[()]/g, "")).map((tile, n) => (found[1] ? [row, column + n, tile] : [row + n, column, tile]));
}

// A map from squares to the tiles that a move lays.
export const placed = (move) =>
  new Map(squaresOf(move).filter(([, , tile]) => tile !== ".").map(([row, column, tile]) => [`${row},${column}`, tile]));

// The tiles that a move takes from the rack, as far as it names them.
export function usedTiles(move) {
  if (move.startsWith("-")) return /\d/.test(move) ? [] : tilesOf(move.slice(1));
  return [...placed(move).values()].map((tile) => (isBlank(tile) ? "?" : tile));
}

export function holds(rack, tiles) {
  const count = (all, tile) => all.filter((each) => each === tile).length;
  return tiles.every((tile) => count(tiles, tile) <= count(tilesOf(rack), tile));
}

// For reading. Given a board, the tiles that are played through are in brackets.
export function moveName(move, board) {
  if (move.startsWith("-")) return move === "-" ? "Pass" : `Exchange ${move.slice(1)}`;
  if (!board) return move;
  const word = squaresOf(move).map(([row, column, tile]) => (tile === "." ? `(${board[row]?.[column]})` : spelled(tile)));
  return `${move.split(" ")[0]} ${word.join("").replaceAll(")(", "")}`;
}

// The names of moves that are made one after another.
export function lineNames(moves, board) {
  const rows = board.map((row) => [...row]);
  return moves.map((move) => {
    const name = moveName(move, rows);
    for (const [row, column, tile] of squaresOf(move)) if (tile !== ".") rows[row][column] = tile;
    return name;
  });
}

// A word in lower case means tiles, unless the rack has enough blanks for it.
export function understood(text, rack) {
  const [start, word = ""] = text.trim().split(/\s+/);
  const letters = tilesOf(word).filter((tile) => tile !== ".");
  const blanks = tilesOf(rack).filter((tile) => tile === "?").length;
  return letters.length > blanks && letters.every(isBlank) ? `${start} ${word}`.toUpperCase() : text.trim();
}

// The move that lays these tiles, or null if they are not in one line.
export function moveOf(laid, board, across) {
  const squares = [...laid.keys()].map((key) => key.split(",").map(Number));
  if (!squares.length) return "";
  let [row, column] = squares.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])[0];
  const [inRow, inColumn] = [0, 1].map((axis) => squares.every((square) => square[axis] === squares[0][axis]));
  if (!inRow && !inColumn) return null;
  const stepOf = (isAcross) => (isAcross ? [0, 1] : [1, 0]);
  const beside = ([down, right]) => board[row - down]?.[column - right] || board[row + down]?.[column + right];
  if (squares.length > 1) across = inRow;
  else if (!beside(stepOf(across)) && beside(stepOf(!across))) across = !across;
  const [down, right] = stepOf(across);
  while (board[row - down]?.[column - right]) [row, column] = [row - down, column - right];
  let text = across ? `${row + 1}${columnName(column)} ` : `${columnName(column)}${row + 1} `;
  for (let left = laid.size; left || board[row]?.[column]; row += down, column += right) {
    const tile = laid.get(`${row},${column}`);
    text += tile ? spelled(tile) : ".";
    left -= Boolean(tile);
  }
  return text;
}

export function lineName({ kind, move }, board) {
  const names = {
    withdrawn: "Challenged off", challenge: "Challenged, and stood", "lost turn": "Lost a turn", penalty: "Wrong challenge",
    out: `Out, against ${move}`, rack: `Left with ${move}`, time: "Over time", forfeit: `Lost: ${move}`,
  };
  return names[kind] ?? moveName(move || "-", board);
}
