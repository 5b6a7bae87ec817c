// The rows of report.sql's page_ tables, and the model that data.js builds from them.

/** Null where the tape cannot tell. */
type Figure = number | null;

interface OfMatch { match_id: number }
interface OfPlayer extends OfMatch { player_id: number }
interface Place { x: number; y: number }
interface Position extends Place { z: number }

interface MatchRow extends OfMatch {
    tape_id: number; map: string | null; game_type: string | null; dialect: string;
    started_at: string | null; game_start: number; game_end: number; ending: string | null;
    is_warm_up: number; has_kills: number; graph_id: number | null; floor_id: Figure;
    is_running: number; is_simulated: number;
    number_on_tape: number | string; walk_unit: number; heat_cell: number;
}

type PlayerFigure =
    'points' | 'kills' | 'team_kills' | 'deaths' | 'suicides' | 'efficiency' | 'best_streak' |
    'multi_kills' | 'assists' | 'kill_distance' | 'time_to_kill' | 'mean_life' | 'longest_life' |
    'damage_dealt' | 'damage_taken' | 'self_damage' | 'world_damage' | 'overkill' |
    'damage_per_minute' | 'damage_per_kill' | 'pickups' | 'distance' | 'speed' | 'seconds_moving' |
    'points_percent' | 'links_percent' | 'route_ratio' | 'times_stuck' | 'seconds_stuck' |
    'wall_hits' | 'falls' | 'reactions' | 'reaction_median_ms' | 'reaction_p99_ms' |
    'unreported_blows' | 'ground_speed' | 'finished' | 'reconnections';

interface PlayerRow extends OfPlayer, Record<PlayerFigure, Figure> {
    name: string | null; label: string; team: Figure; source: string; connection: Figure;
    outcome: string | null; ending: string | null; entrant: string | null; is_disqualified: number;
}

interface SpotRow extends OfMatch {
    sort: 'death' | 'stuck' | 'objective';
    kind: 'kill' | 'team kill' | 'suicide' | 'stuck' |
        'take' | 'drop' | 'capture' | 'return' | 'neutral' | 'score';
    objective: 'flag' | 'ball' | 'domination point' | null; objective_id: string | null;
    player_id: Figure; team: Figure; is_inferred: number;
    game_time: number; tape_time: number; tape_from: number; tape_to: number;
    connection: number; has_lines: number; x: Figure; y: Figure; z: Figure;
    killer_id: Figure; killer_x: Figure; killer_y: Figure; weapon: string | null; distance: Figure;
    seconds: Figure; link_from: Figure; link_to: Figure; takes: string | null;
}

/** Of one player. */
interface Timed { player_id: number; game_time: number }

interface TickRow extends Timed {
    heading: Figure; health: Figure; armour: Figure; adrenaline: Figure; weapon: string | null;
    ammo: Figure; alt_ammo: Figure; better_weapon: string | null; is_shooting: number;
    sees_enemy: number; state: string | null; seen: string | null;
}

interface CommandRow extends Timed {
    type: string; x: Figure; y: Figure; target_id: Figure; text: string;
}

interface AdviceRow { name: string; rank: Figure; habit: string; advice: string }
interface MomentRow extends OfPlayer { name: string; rank: number; game_time: number }

interface LineRow {
    tape_id: number; connection: number; number: number; tape_time: number;
    is_command: number; is_event: number; text: string;
}

interface ScoreChange { game_time: number; score: number }

interface PointRow extends Position {
    graph_id: number; point_id: number; id: string; item: string | null; category: string | null;
}

interface ExplosionRow extends OfMatch, Position {
    game_time: number; item: string; instigator_id: Figure; evidence: string;
    victims: string | null; damage: number;
}

interface FindingRow extends OfMatch {
    player_id: Figure; connection: number; rule: string; severity: string; count: number;
    tape_time: number; example: string; message: string;
}

interface ResultRow extends OfMatch {
    tape: string; map: string | null; status: string; winner: string | null; is_inferred: number;
    scores: string | null; result: string;
}

interface CrossRow {
    name: string; opponent: string; wins: number; draws: number; losses: number; matches: string;
}

interface FightRow extends OfPlayer {
    game_time: number; seconds: number; opponent_id: Figure; seconds_to_shot: Figure;
    weapon: string | null; health: Figure; armour: Figure;
    last_weapon: string | null; last_health: Figure;
}

interface FieldRow {
    name: string; habit: string; weapon: string | null; figure: number; field: Figure; gap: Figure;
}

type HabitFigure =
    'fights' | 'fights_won' | 'fights_lost' | 'lost_with_starting_weapon' | 'seconds_to_shot' |
    'seconds_worse_weapon' | 'seconds_no_ammo' | 'seconds_idle' | 'key_items' |
    'seconds_full_adrenaline' | 'seconds_double_damage';
type StateFigure = 'seconds' | 'kills' | 'deaths' | 'seconds_stuck';
type TeamFigure =
    'team' | 'players' | 'score' | 'server_score' | 'kills' | 'team_kills' | 'deaths' |
    'suicides' | 'damage_dealt' | 'damage_taken' | 'pickups' | 'captures' | 'points' |
    'is_inferred' | 'unreported_blows';
type WeaponFigure = 'kills' | 'deaths' | 'damage_dealt' | 'damage_taken' | 'seconds_held';
type StandingFigure =
    'matches' | 'wins' | 'draws' | 'losses' | 'crashes' | 'kills' | 'deaths' | 'rating' |
    'uncertainty' | 'rank' | 'best_rank' | 'worst_rank';
type CheckFigure = 'server_score' | 'counted_score' | 'server_deaths' | 'counted_deaths';
type ObjectiveFigure = 'team' | 'player_id' | 'takes' | 'drops' | 'captures' | 'returns';

/** The tables whose rows each belong to one match. */
interface MatchTables {
    cells: (OfPlayer & { column: number; row: number; seconds: number })[];
    disagreements: (OfPlayer & Record<CheckFigure, Figure>)[];
    explosions: ExplosionRow[];
    findings: FindingRow[];
    items: (OfPlayer & { category: string; pickups: number })[];
    lags: (OfMatch & { game_time: number; seconds: number; seconds_lost: number })[];
    matrix: (OfMatch & { killer_id: number; victim_id: number; kills: number })[];
    mutators: (OfMatch & { mutator: string })[];
    objectives: (OfMatch & { objective: string } & Record<ObjectiveFigure, Figure>)[];
    opponents: (OfPlayer & { opponent_id: number; damage_dealt: Figure })[];
    player_runs: (OfPlayer & { run: number })[];
    players: PlayerRow[];
    printed: (OfMatch & { run: number; game_time: number; text: string })[];
    results: ResultRow[];
    scores: (OfPlayer & ScoreChange)[];
    shots: (OfMatch & { game_time: number; attacker_id: number; victim_id: number })[];
    skipped: (OfMatch & { reason: string; type: string | null; lines: number })[];
    spectators: (OfMatch & { name: string; is_inferred: number })[];
    spots: SpotRow[];
    team_scores: (OfMatch & ScoreChange & { team: number })[];
    teams: (OfMatch & Record<TeamFigure, Figure>)[];
    walks: (OfPlayer & { steps: string })[];
    weapons: (OfPlayer & { weapon: string | null } & Record<WeaponFigure, Figure>)[];
}

interface Tables extends MatchTables {
    accuracy: (OfPlayer & { weapon: string; shots: number; hits: number })[];
    advice: AdviceRow[];
    coached: (OfPlayer & { name: string })[];
    commands: CommandRow[];
    cross: CrossRow[];
    detail: { seconds_per_point: number; cells_joined: number; has_shots: number }[];
    eye: { is_thinned: number }[];
    field: FieldRow[];
    firing: (Timed & { shots: number; hits: number })[];
    simulation: { note: string }[];
    flaws: { tape_id: number; flaw: string }[];
    habits: (OfPlayer & Record<HabitFigure, Figure>)[];
    lines: LineRow[];
    links: { graph_id: number; a: number; b: number }[];
    live: { seconds_to_reload: number }[];
    lost_fights: FightRow[];
    matches: MatchRow[];
    moments: MomentRow[];
    patches: { floor_id: number; kind: string; margin: number; corners: string }[];
    points: PointRow[];
    run_connections: { tape_id: number; connection: number }[];
    standings: ({ name: string; note: string } & Record<StandingFigure, Figure>)[];
    states: (OfPlayer & { state: string } & Record<StateFigure, Figure>)[];
    tapes: { tape_id: number; path: string; shell_word: string }[];
    ticks: TickRow[];
}

interface Sample extends Position { time: number }

/** In time order, and never empty. */
type Walk = Sample[];

interface Advice extends AdviceRow {
    moments: (MomentRow & { match: MatchRow; player: PlayerRow })[];
}

interface Player extends PlayerRow {
    /** Its row on the scoreboard, from 1. It stands beside the player's colour everywhere. */
    number: number;
    /** The name of its own colour in theme.css, or of its team's. */
    colour: string;
    walks: Walk[];
    scores: ScoreChange[];
    /** Empty unless it is coached. */
    advice: Advice[];
    deathTimes: number[];
    ticks: TickRow[];
    commands: CommandRow[];
    firing: Tables['firing'];
    printed: Tables['printed'];
}

interface Spot extends SpotRow {
    /** Among the deaths of its match, from 1. */
    number: number;
    /** Only an objective's event can lack it. */
    player: Player | undefined;
    killer: Player | undefined;
    place: Position | null;
    link: [PointRow, PointRow] | null;
}

interface Heights { low: number; high: number }

interface Match extends MatchRow {
    tape: Tables['tapes'][number];
    players: Player[];
    playerById: Map<Figure, Player>;
    spots: Spot[];
    points: PointRow[];
    links: [PointRow, PointRow][];
    heights: Heights;
    patches: Tables['patches'];
    isEyeThinned: boolean;
    lines: LineRow[];
    /** The connections whose bot gbtape started. */
    runConnections: number[];
    rows<Name extends keyof MatchTables>(name: Name): MatchTables[Name];
}

type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean>;

interface Column<Row> {
    heading: string;
    hint?: string;
    /** What the column is sorted by, and what it shows unless it has `show`. */
    value: (row: Row) => Figure | string;
    show?: (row: Row) => Child;
    isText?: boolean;
    wraps?: boolean;
    decimals?: number;
    hasBar?: boolean;
    isLowerBound?: (row: Row) => boolean;
}
