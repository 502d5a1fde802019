// Replays games from frames that say which shape stands on which cell: see games/drawing/frames.py.
// It knows no rules, and users' text reaches the page only as text.
"use strict";

const FIRST_CODE = 48;
const ROWS_AT_A_TIME = 100;
const PLAY_MILLISECONDS = 600;
const COLOURS = ["#2f6fd0", "#d9772b", "#2f9461"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("replays").textContent);
const isPuzzle = data.sides.length === 1;
const games = data.games.map(([number, players, winner, result, reason, isForfeit, plies], index) => ({
  index, number, winner, isForfeit, plies,
  players: players.map((each) => data.texts[each]), result: data.texts[result], reason: data.texts[reason],
}));
const shapes = [...byId("board").querySelector("svg > defs").children];
const [unders, pieces, overs, [arrow]] = ["under", "piece", "over", "arrow"].map(
  (name) => [...byId("board").querySelectorAll(`g.${name}`)],
);
const packs = new Map();
let listed = [], wanted = null, shown = null, ply = 0, timer = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

// Unpacking

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function load(game) {
  const number = Math.floor(game.index / data.gamesInAPack);
  if (!packs.has(number)) packs.set(number, unpack(data.packs[number]));
  const columns = Object.entries(await packs.get(number));
  const replay = Object.fromEntries(columns.map(([name, all]) => [name, all[game.index % data.gamesInAPack]]));
  let cells = pieces.map(() => 0);
  const boards = replay.frames.map((frame) => {
    const [under, over, length, ...rest] = [...frame].map((letter) => letter.codePointAt(0) - FIRST_CODE);
    cells = [...cells];
    for (let at = length; at < rest.length; at += 2) cells[rest[at]] = rest[at + 1];
    return { under, over, route: rest.slice(0, length), cells };
  });
  return { ...game, ...replay, boards };
}

// The game on the board

async function open(game, at = 0) {
  wanted = game;
  const replay = await load(game);
  if (wanted !== game) return;
  shown = replay;
  pause();
  const sides = game.players.map((name, player) => (isPuzzle ? name : `${name} (${data.sides[player]})`));
  byId("players").textContent = `${game.number}. ${sides.join(" vs ")}${isPuzzle ? `, ${game.result}` : ""}`;
  byId("ending").textContent = shown.ending;
  const isCut = shown.moves.length < game.plies;
  byId("game-note").textContent = shown.note + (isCut ? `\nOnly the first ${shown.moves.length} moves are shown.` : "");
  byId("mistake").hidden = !shown.mistake;
  byId("mistake").textContent = shown.mistake ? `The move that lost: ${shown.mistake[2]}` : "";
  byId("evaluation").hidden = !shown.evaluations.length;
  byId("moves").replaceChildren(...shown.moves.map(moveElement));
  markRow();
  go(at);
  byId("viewer").dataset.game = game.number;
}

function moveElement(move, index) {
  const span = element("span", move, shown.mistake?.[0] === index + 1 ? "mistake" : "");
  const turn = index + shown.player;
  if (!isPuzzle && (turn % 2 === 0 || index === 0)) span.dataset.number = `${(turn >> 1) + 1}${turn % 2 ? "…" : "."}`;
  span.onclick = () => jump(index + 1);
  return span;
}

function put(slot, shape) {
  if (slot.shape !== shape) slot.replaceChildren(shapes[shape].cloneNode(true));
  slot.shape = shape;
}

function go(to) {
  const last = shown.moves.length;
  ply = Math.max(0, Math.min(to, last));
  const { under, over, route, cells } = shown.boards[ply];
  cells.forEach((shape, cell) => {
    put(pieces[cell], shape);
    put(unders[cell], route.includes(cell) ? under : 0);
    put(overs[cell], route.includes(cell) ? over : 0);
  });
  const isAtMistake = shown.mistake?.[0] === ply;
  put(arrow, isAtMistake ? shown.mistake[1] : 0);
  const mover = ply < last && !isPuzzle ? ` ${data.sides[(shown.player + ply) % 2]} to move.` : "";
  const played = ply ? `${isPuzzle ? "Move" : "Ply"} ${ply} of ${shown.plies}: ${shown.moves[ply - 1]}.` : "The start.";
  byId("status").textContent = played + mover + (isAtMistake && shapes[arrow.shape].querySelector("g *") ? " The better move is in blue." : "");
  byId("moves").querySelector(".current")?.classList.remove("current");
  const current = byId("moves").children[ply - 1];
  current?.classList.add("current");
  reveal(byId("moves"), current);
  drawEvaluations();
  byId("viewer").dataset.ply = ply;
}

function jump(to) {
  pause();
  if (shown) go(to);
}

function reveal(box, item) {
  // Not scrollIntoView, which would move the page too.
  const top = item?.offsetTop ?? 0, bottom = top + (item?.offsetHeight ?? 0);
  box.scrollTop = Math.min(Math.max(box.scrollTop, bottom - box.clientHeight), top);
}

function drawEvaluations() {
  const x = (at) => (1000 * at) / Math.max(shown.moves.length, 1);
  const line = (outline, colour) => {
    const path = document.createElementNS(byId("graph").namespaceURI, "path");
    path.setAttribute("d", outline);
    path.setAttribute("stroke", colour);
    return path;
  };
  const curves = shown.evaluations.map(([, values], series) => {
    const points = values.flatMap((value, at) => (value === null ? [] : [`${x(at)} ${-value}`]));
    return line(points.length ? `M${points.join("L")}` : "", COLOURS[series]);
  });
  byId("graph").replaceChildren(line("M0 0H1000", "#d9dde3"), line(`M${x(ply)} -105V105`, "#5b6472"), ...curves);
  const labels = shown.evaluations.map(([name, values], series) => {
    const value = values.slice(0, ply + 1).findLast((each) => each !== null);
    const label = element("span", value === undefined ? name : `${name} ${value > 0 ? "+" : ""}${(value / 100).toFixed(2)}`);
    label.style.color = COLOURS[series];
    return label;
  });
  byId("legend").replaceChildren(...labels, element("span", `+1 is a win for ${data.sides[0]}`, "muted"));
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").classList.remove("playing");
}

function togglePlay() {
  if (timer !== null || !shown) return pause();
  go(ply < shown.moves.length ? ply + 1 : 0);
  timer = setInterval(() => (ply < shown.moves.length ? go(ply + 1) : pause()), PLAY_MILLISECONDS);
  byId("play").classList.add("playing");
}

// The list and its filters

function resultFilters(name) {
  const forfeits = { Forfeits: (game) => game.isForfeit };
  if (isPuzzle) return { Solved: (game) => game.winner === 0, Unsolved: (game) => game.winner !== 0, ...forfeits };
  const isDrawn = (game) => game.winner === null && game.result !== "0-0";
  const hasWon = (game) => game.players[game.winner] === name;
  const wins = name
    ? { Won: hasWon, Lost: (game) => !hasWon(game) && !isDrawn(game) }
    : Object.fromEntries(data.sides.map((side, player) => [`${side} won`, (game) => game.winner === player]));
  return { ...wins, Drawn: isDrawn, ...forfeits };
}

function filter() {
  const name = byId("by-player").value, results = resultFilters(data.player ?? name);
  const result = byId("by-result").value in results ? byId("by-result").value : "";
  byId("by-result").replaceChildren(new Option("Any result", ""), ...Object.keys(results).map((each) => new Option(each, each)));
  byId("by-result").value = result;
  listed = games.filter((game) => (!name || game.players.includes(name)) && (!result || results[result](game)));
  byId("count").textContent = isPuzzle ? counted(listed.length, "attempt", "attempts") : counted(listed.length, "game", "games");
  byId("games").replaceChildren();
  byId("games").scrollTop = 0;
  addRows();
}

function addRows() {
  const done = byId("games").children.length;
  byId("games").append(...listed.slice(done, done + ROWS_AT_A_TIME).map(rowElement));
}

function rowElement(game) {
  const row = element("button", "", game === wanted ? "current" : "");
  const name = (player) => element("span", game.players[player] ?? "", game.winner === player ? "won" : "");
  row.append(
    element("span", game.number, "muted"), name(0), element("span", game.result), name(1),
    element("span", game.reason, game.isForfeit ? "bad" : "muted"),
    element("span", isPuzzle ? counted(game.plies, "move", "moves") : counted(game.plies, "ply", "plies"), "muted"),
  );
  row.onclick = () => show(game);
  return row;
}

function markRow() {
  const list = byId("games"), place = listed.indexOf(wanted);
  while (list.children.length <= place) addRows();
  list.querySelector(".current")?.classList.remove("current");
  list.children[place]?.classList.add("current");
  if (place >= 0) reveal(list, list.children[place]);
}

function show(game, at = 0) {
  byId("board").focus({ preventScroll: true });
  byId("viewer").scrollIntoView({ block: "nearest" });
  open(game, at);
}

function changeGame(by) {
  const game = listed[listed.indexOf(wanted) + by];
  if (game) open(game);
}

function followLink(address) {
  const [, number, at] = address.match(/^#game-(\d+)(?:-(\d+))?$/) ?? [];
  const game = games.find((each) => each.number === Number(number));
  if (game) show(game, Number(at ?? 0));
  return game;
}

// Input

const KEYS = {
  ArrowLeft: () => jump(ply - 1), ArrowRight: () => jump(ply + 1), Home: () => jump(0), End: () => jump(Infinity),
  "[": () => changeGame(-1), "]": () => changeGame(1), p: togglePlay, P: togglePlay,
};

document.addEventListener("keydown", (event) => {
  const { top, bottom } = byId("viewer").getBoundingClientRect();
  const isAway = (bottom < 0 || top > innerHeight) && ["Home", "End"].includes(event.key);
  const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !"[]".includes(event.key);
  if (!(event.key in KEYS) || isAway || isShortcut || event.target.tagName === "SELECT") return;
  event.preventDefault();
  KEYS[event.key]();
});
document.addEventListener("click", (event) => {
  // A link may be followed twice, which would not change the address.
  if (event.target.hash && followLink(event.target.hash)) event.preventDefault();
});
addEventListener("hashchange", () => followLink(location.hash));
Object.entries({ "to-start": "Home", back: "ArrowLeft", play: "p", forward: "ArrowRight", "to-end": "End" })
  .forEach(([id, key]) => (byId(id).onclick = KEYS[key]));
byId("mistake").onclick = () => jump(shown.mistake[0]);
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  jump(Math.round(((event.clientX - left) / width) * shown.moves.length));
};
byId("games").onscroll = ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) addRows();
};
byId("by-player").onchange = byId("by-result").onchange = () => {
  filter();
  if (listed.length && !listed.includes(wanted)) open(listed[0]);
};

const names = [...new Set(games.flatMap((game) => game.players))].filter((name) => name !== data.player);
byId("by-player").append(...names.sort((a, b) => a.localeCompare(b)).map((name) => new Option(name, name)));
byId("by-player").hidden = names.length < 2;
filter();
if (!followLink(location.hash)) open(games[0]);
