// The game that the address names. Another game is another visit, since all that the page remembers depends on it.

/** Empty if each board has its usual game. */
export const chosenGame = new URLSearchParams(location.search).get("game")?.slice(0, 200) ?? "";
