// What the office's server gives its pages.

declare namespace Office {
  type Currency = Pick<Wire.Status, "currency" | "minor_digits">;

  interface Session {
    member: { name: string; role: "manager" | "surveillance" };
    zone: string;
    simulated: boolean;
    alarms: number;
    unacknowledged: number;
    archive_trouble: string | null;
  }

  interface Alarm {
    id: string;
    code: string;
    args: Wire.Args;
    text: string;
    table: string | null;
    since: string;
    acknowledged_by: string | null;
    resolved_at: string | null;
    delivery: string | null;
  }

  interface Webhook {
    waiting: number;
    trouble: Pick<Alarm, "code" | "args" | "text"> | null;
  }

  interface Member {
    name: string;
    role: string;
    number: number;
    has_pin: boolean;
  }

  interface Delivery {
    up_to_date: boolean;
    differences: { name: string; kind: string }[];
    trouble: string | null;
  }

  interface Row extends Currency {
    name: string | null;
    figures: Record<string, number | null>;
  }

  interface LateCorrection extends Currency {
    id: number;
    table: string;
    shoe: number;
    number: number;
    status: string;
    dealt_on: string;
    corrected_on: string;
    change: number;
  }

  interface Day {
    day: string;
    before: string;
    after: string;
    today: string;
    starts: string;
    ends: string;
    closed: boolean;
    by: string;
    columns: string[];
    counts: string[];
    rows: Row[];
    totals: Row[];
    late: LateCorrection[];
    awaited: Record<string, string | null>;
    hours: string[];
    hourly: Row[];
  }

  interface Filed extends Currency {
    id: number;
    table: string;
    lost_in: number | null;
  }

  type Bet = Wire.SettledBet & { net: number };
  type Coup = Filed & Omit<Wire.CoupRecord, "bets"> & { staked: number; win: number; bets: Bet[] };
  type Kept = Coup | (Filed & (Wire.HoldRecord | Wire.RulingRecord | Wire.ReceiptRecord));

  interface Found {
    match: Kept;
    records: Kept[];
  }

  interface Anchor {
    entry: number;
    hash: string;
    kept_at: string;
    checked_at: string;
  }

  interface Journal {
    table: string;
    journal: string;
    complete_at: string | null;
    anchors: { count: number; latest: Anchor } | null;
  }

  interface Break {
    id: number;
    table: string;
    noticed_at: string;
    cause: string;
    old_journal: string;
    new_journal: string;
    complete_at: string | null;
  }

  type SeatLoss = Record<"staked" | "net" | "buy_ins" | "cash_outs" | "adjusted", number> & {
    credit: number | null;
  };

  interface Loss {
    coups: number;
    win: number;
    seats: Record<string, SeatLoss>;
    listed: Kept[];
    more: boolean;
    anchors: Anchor[];
  }
}
