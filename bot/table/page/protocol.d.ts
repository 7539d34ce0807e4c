// What the page and the server say to each other. Distances are in the units of render/.

/** 0 to 51, or null for a card that is face down. */
type Card = number | null;
type Piles = Card[][];
/** How many cards lie face down, and then the face-up ones. */
type SentPile = [number, number[]];
/** Source, target, size, whether a tap plays it, and the piles that change if more follows by itself. */
type Choice = [number, number, number, boolean, Record<number, SentPile> | null];
/** For each card that a pile takes, how much a tap prefers to put it there. */
type Liking = Record<number, number>;

interface Place {
  kind: "column" | "stock" | "waste" | "foundation" | "cell" | "slot";
  name: string;
  title: string;
  emptyTitle: string;
  coveredBy: number[];
}

interface Spot {
  x: number;
  y: number;
  across: number;
  down: number;
  shown: number;
}

interface Layout {
  width: number;
  height: number;
  grows: boolean;
  spots: Spot[];
}

/** All that holds for a whole game. It is sent when the game, or the language, changes. */
interface Setup {
  key: string;
  rules: string;
  places: Place[];
  layouts: Layout[];
  onCard: Record<string, Record<number, Liking>>;
  onEmpty: Liking[];
  carries: Record<number, number[]>;
  pairsTo: number | null;
  dealsTo: number[];
}

interface Offer {
  label: string;
  order: Order;
  isMain?: boolean;
}

interface Question {
  text: string;
  yes: Offer;
}

interface State {
  game: string;
  revision: number;
  depth: number;
  length: number;
  piles: SentPile[];
  /** Earlier positions by depth, so that Undo needn't wait. */
  past?: Record<number, SentPile[]>;
  choices: Choice[];
  deals: number | null;
  /** Not while a lesson waits for Undo or Next, for example. */
  takesMoves: boolean;
  canDeal: boolean;
  canUndo: boolean;
  canHint: boolean;
  /** Source, target and size. The source of a deal is -1. */
  hint: [number, number, number] | null;
  status: "playing" | "won" | "lost";
  isOver: boolean;
  title: string;
  score: number;
  moves: number;
  /** The milliseconds played so far, and those at which the clock stops for a break. */
  clock: [number, number];
  deck: string;
  lines: string[];
  offers: Offer[];
}

interface Order {
  do: string;
  /** A move's first card is named by its pile, its height there, and its face. */
  source?: number;
  at?: number;
  card?: number;
  /** Without one, the server plays the best move, or says why there is none. */
  target?: number;
  /** The page has drawn it already, so later orders may be built on it. */
  isShown?: boolean;
  /** The id of a button that the server has offered. */
  tap?: string;
  key?: string;
  winnable?: boolean;
  replaces?: string;
}

interface Review {
  game: string;
  lines: string[];
  chart?: string;
  chartText?: string;
}

interface Greeting {
  version: string;
  language: string;
  words: Record<string, string>;
  games: [string, string][];
  sizes: Sizes;
  decks: Record<string, Record<string, string>>;
  cardNames: string[];
}

interface Sizes {
  width: number;
  height: number;
  step: number;
}

/** Any of these may come together. An empty message only shows that the line is alive. */
interface News {
  /** On this connection. */
  isFirst?: boolean;
  greeting?: Greeting;
  setup?: Setup;
  /** Null if the player has no game. */
  state?: State | null;
  /** The positions to go through on the way to `state`. */
  via?: SentPile[][];
  /** The number of the order that this answers. */
  answers?: number;
  refusal?: string;
  note?: string;
  question?: Question;
  review?: Review;
}
